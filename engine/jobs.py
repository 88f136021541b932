"""Jobs, the bounded queue that they wait in, and users' quotas."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from engine.concurrency import Report, stop
from engine.days import Clock, midnight, more_come
from engine.errors import Refusal
from engine.results import Outcome, Result
from engine.settings import Settings
from engine.texts import count
from storage import JobLedger, Usage

Work = Callable[["Job"], Awaitable[Result]]

_CHARGED = (Outcome.COUNTEREXAMPLE, Outcome.NONE_FOUND, Outcome.UNCONFIRMED)


class Job:
    _task: "asyncio.Task[Result]"

    def __init__(self, user: str | None) -> None:
        self.id = secrets.token_hex(6)
        self.user = user
        self.status = "Starting"
        self._changed = asyncio.Event()
        self._cancelled = asyncio.Event()

    @property
    def report(self) -> Report:
        def report(status: str) -> None:
            self.status = status
            self._wake()

        return report

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def progress(self) -> AsyncIterator[str]:
        """Yield the status whenever it has changed, until the job ends. A slow reader gets only the latest."""
        shown = None
        while not self._task.done():
            if self.status == shown:
                await self._changed.wait()
            else:
                shown = self.status
                yield shown

    async def result(self) -> Result:
        """Every way in which a job can end is a result, cancellation included."""
        return await asyncio.shield(self._task)

    def cancel(self) -> None:
        self._cancelled.set()


class JobQueue:
    def __init__(self, settings: Settings, ledger: JobLedger, clock: Clock = time.time) -> None:
        self._settings, self._ledger, self._clock = settings, ledger, clock
        self._workers = asyncio.Semaphore(settings.workers)
        self._waiting: list[Job] = []
        self._closed = False
        self.jobs: list[Job] = []  # queued or running

    async def submit(self, work: Work, user: str | None) -> Job:
        """Queue the work, or raise Refusal at once. With no user, no quota applies."""
        if self._closed:
            raise Refusal("The bot is shutting down. Send it again in a minute.")
        if len(self.jobs) >= self._settings.workers + self._settings.queue_size:
            raise Refusal("The queue is full. Try again in a few minutes.")
        job = Job(user)
        self.jobs.append(job)  # before the first await, so that requests cannot overfill the queue
        try:
            if user is not None:
                await self._charge(job, user)
        except BaseException:
            self.jobs.remove(job)
            raise
        job._task = asyncio.create_task(self._run(job, work))
        job._task.add_done_callback(lambda _: job._wake())
        return job

    async def _charge(self, job: Job, user: str) -> None:
        now = self._clock()
        most = Usage(self._settings.jobs_per_day, self._settings.jobs_at_once)
        if await self._ledger.admit(job.id, user, now, midnight(now), most):
            return
        used = await self._ledger.usage(user, midnight(now))
        if used.active >= most.active or used.charged < most.charged:
            raise Refusal(f"You already have {count(most.active, 'job')} under way. Wait, or send /cancel.")
        raise Refusal(f"You have used today's {count(most.charged, 'job')}. {more_come(now)}")

    async def _run(self, job: Job, work: Work) -> Result:
        started = False

        async def in_turn() -> Result:
            nonlocal started
            self._waiting.append(job)
            try:
                if self._workers.locked():
                    self._tell_places()
                await self._workers.acquire()
            finally:
                self._waiting.remove(job)
                self._tell_places()
            try:
                started = True
                return await work(job)
            finally:
                self._workers.release()

        working, cancelled = asyncio.create_task(in_turn()), asyncio.create_task(job._cancelled.wait())
        outcome, charged = Outcome.ERROR, False
        try:
            await asyncio.wait([working, cancelled], return_when=asyncio.FIRST_COMPLETED)
            if working.done():
                outcome = working.result().outcome
                charged = outcome in _CHARGED
                return working.result()
            if self._closed:
                return Result(outcome=outcome, headline="The bot is shutting down. Send it again in a minute.")
            charged = started  # or starting and cancelling would be a way round the quota
            return Result(outcome=outcome, headline="Cancelled.")
        finally:
            await stop(working, cancelled)
            self.jobs.remove(job)
            if job.user is not None:
                await self._ledger.finish(job.id, outcome, charged)

    def _tell_places(self) -> None:
        for place, job in enumerate(self._waiting, 1):
            job.report(f"Waiting in the queue, at place {place}")

    async def close(self) -> None:
        """End every job, at no cost to its user."""
        self._closed = True
        while self.jobs:
            for job in self.jobs:
                job.cancel()
            await asyncio.sleep(0.01)
