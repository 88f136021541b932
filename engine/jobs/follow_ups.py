"""Further work on a counterexample: hints, and a second look at its kit. Each waits in the queue as a job."""

import asyncio
import random
from collections.abc import Awaitable, Callable

from engine.common.errors import Refusal
from engine.core.result import Result
from engine.evidence.archive import read_zip
from engine.evidence.record import Record
from engine.evidence.review import ReviewOrder
from engine.hints.hint_order import explain
from engine.jobs.context import Context
from engine.jobs.history import PastJob
from engine.jobs.queue import Job, JobQueue
from engine.jobs.quotas import Account
from engine.kits.queue import Preparations
from engine.models.budget import Payer, Purpose


class FollowUps:
    def __init__(self, context: Context, queue: JobQueue, preparations: Preparations) -> None:
        self._context, self._queue, self._preparations = context, queue, preparations

    async def explain(self, evidence: bytes) -> Job:
        """The job's result is the recorded one, with its hints."""

        async def work(job: Job) -> Result:
            record, payer = await asyncio.to_thread(read_zip, evidence), Payer()
            async with self._context.deadline():
                hints = await explain(self._context, record, payer, job.report)
            requests = record.result.model_requests + payer.requests
            return record.result.model_copy(update={"hints": hints, "model_requests": requests, "evidence": evidence})

        return await self._queue.submit(work, None)

    async def hint(self, past: PastJob, job_id: str | None = None) -> Job:
        """Store hints with the past job. It costs a job and a model request, and kits come first in the budget."""

        async def add(record: Record, job: Job) -> None:
            hints = await explain(self._context, record, Payer(past.user, Purpose.HINT), job.report)
            await self._context.history.amend(past.id, hints=hints)

        return await self._submit(past, add, Account(past.user, past.group), job_id)

    async def review(self, past: PastJob, job_id: str | None = None) -> Job:
        """Store a review with the past job. To doubt a verdict is free."""

        async def add(record: Record, job: Job) -> None:
            problem, scope = record.problem, past.problem.scope
            assert problem
            in_quarantine = await self._context.library.has_quarantined(problem, scope, record.kit)
            order = ReviewOrder(record=record, seed=random.randrange(1000, 1_000_000), in_quarantine=in_quarantine)
            found = await self._context.labour.run(order, job.report)
            if found.fault and not found.trusted:
                await self._preparations.rebuild(problem, scope, record.kit, None, past.user)
            await self._context.history.amend(past.id, review=found)

        return await self._submit(past, add, Account(past.user, past.group, free=True), job_id)

    async def _submit(
        self, past: PastJob, add: Callable[[Record, Job], Awaitable[None]], account: Account, job_id: str | None
    ) -> Job:
        async def work(job: Job) -> Result:
            if not (record := await self._context.history.record(past)):
                raise Refusal("That result's evidence was too large to keep, so I cannot go back to it.")
            async with self._context.deadline():
                await add(record, job)
            return past.result

        return await self._queue.submit(work, account, job_id)
