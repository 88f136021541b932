"""A stress test from its problem to its evidence, with no database and no model of its own."""

import asyncio
import contextlib
import time
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version

from pydantic import BaseModel, ConfigDict

from engine.common.concurrency import Report, both
from engine.common.errors import Refusal
from engine.core.kit import Kit, Part
from engine.core.problem import Problem
from engine.core.program import Program
from engine.core.result import Outcome, Result
from engine.evidence.archive import write_zip
from engine.evidence.record import Counts, Record
from engine.jobs.executor import Desk, Need, Order
from engine.judge.judge import Trial
from engine.judge.retest import Failure
from engine.judge.solution import Contestant
from engine.judge.tools.loaded_kit import Jury
from engine.judge.tools.loaded_part import Boxes, load_part
from engine.judge.wording import conclude
from engine.kits.audition import check_samples
from engine.stress.graphs import graphs_of
from engine.stress.own_programs import OwnPrograms
from engine.stress.search.stages import Stage
from engine.stress.search.targeted import targeted_stages
from engine.stress.stress_test import Investigation, Plan
from sandbox import Backend


class Stressed(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    result: Result
    evidence: bytes | None = None
    kit: Kit  # as it was used
    can_validate: bool
    is_targeted: bool
    disputed: str | None  # an input on which the references disagreed


class StressOrder(Order[Stressed]):
    product = Stressed

    solution: Program
    problem: Problem | None
    kit: Kit | None  # if none, it is asked for once the solution has compiled
    given: Part
    own: Part
    input: str | None
    input_only: bool
    is_strangers: bool  # whose input cannot be taken on trust
    checks_samples: bool
    model_help: bool
    earlier_inputs: list[str]
    own_failures: list[Failure]
    caveats: list[str]
    seed: int
    time_limit_seconds: float | None
    search_seconds: float
    shrink_seconds: float
    ends_at: float  # Unix time, since it may wait for a worker or be run twice
    wants_evidence: bool

    async def perform(self, backend: Backend, desk: Desk, report: Report) -> Stressed:
        return await _Run(self, Boxes(backend), desk, report).run()


class _Run:
    _trial: Trial

    def __init__(self, order: StressOrder, boxes: Boxes, desk: Desk, report: Report) -> None:
        self._order, self._boxes, self._desk, self._report = order, boxes, desk, report
        self._deadline = time.monotonic() + max(1, order.ends_at - time.time())
        self._caveats = list(order.caveats)
        self._own: OwnPrograms | None = None

    async def run(self) -> Stressed:
        order = self._order
        async with self._boxes:
            await self._load()
            investigation = await self._investigate()
            result = await asyncio.to_thread(conclude, investigation)
            result.graphs = await graphs_of(self._trial, result.input) if order.wants_evidence else []
        result.seed, result.language = order.seed, self._trial.contestant.program.language
        result.problem_title = order.problem.title if order.problem else None
        stressed = Stressed(
            result=result,
            kit=self._trial.jury.kit,
            can_validate=self._trial.jury.can_validate,
            is_targeted=investigation.is_targeted,
            disputed=investigation.disagreement.input if investigation.disagreement else None,
        )
        if result.outcome is not Outcome.ERROR:
            result.notes += self._caveats
            if order.wants_evidence:
                stressed.evidence = await asyncio.to_thread(write_zip, self._record(investigation, result))
        return stressed

    async def _load(self) -> None:
        order, problem = self._order, self._order.problem
        self._report("Compiling")
        memory_mb = problem.memory_limit_mb if problem else None
        compiling = Contestant.load(self._boxes, order.solution, order.time_limit_seconds, memory_mb)
        jury: Jury | None = None
        if order.kit:
            contestant, jury = await both(compiling, self._jury(order.kit))
        else:
            contestant = await compiling  # first, so that a compile error costs no model request
            if kit := await self._desk(Need.KIT):
                jury = await self._jury(kit)
            else:
                self._caveats.append("No model could write references, so only your own programs were used.")
        if jury and problem and order.checks_samples:
            await check_samples(jury, problem.official_samples)
        if jury and order.is_strangers and order.input is not None and not jury.can_validate:
            raise Refusal("This problem's kit cannot tell whether an input is valid. Send the solution without one.")
        if not order.own.is_empty:
            self._own = await OwnPrograms.load(self._boxes, order.own, problem, jury)
            jury = jury or self._own.jury
        assert jury
        self._trial = Trial(contestant, jury, problem)

    async def _jury(self, kit: Kit) -> Jury:
        if self._order.problem and self._order.problem.ignores_case:
            kit = kit.ignoring_case()
        return await Jury.load(self._boxes, kit.replaced_by(self._order.given))

    async def _investigate(self) -> Investigation:
        order, trial = self._order, self._trial
        plan = Plan(
            seed=order.seed,
            search_seconds=min(order.search_seconds, (self._deadline - time.monotonic()) * 0.9),
            shrink_seconds=order.shrink_seconds,
            deadline=self._deadline,
            own_input=order.input,
            own_input_only=order.input_only,
            earlier_inputs=tuple(order.earlier_inputs) if trial.jury.can_validate else (),
            own_stages=tuple(self._own.stages(order.seed) if self._own else ()),
        )
        if not trial.jury.is_students:
            plan = replace(plan, own_failures=tuple(order.own_failures))
        investigation = Investigation(trial, self._boxes, plan, self._report, self if order.model_help else None)
        await investigation.run()
        if self._own:
            investigation, note = await self._own.compare(investigation, self._boxes, self._report)
            self._trial = investigation.trial
            self._caveats += filter(None, [note])
        return investigation

    async def add_reference(self) -> bool:
        jury = self._trial.jury
        if self._order.problem is None or any(part.name == "C" for part in jury.kit.parts):
            return False
        if longer := await self._desk(Need.THIRD_REFERENCE):
            jury.parts.append(await load_part(self._boxes, longer.parts[-1]))
        return longer is not None

    async def target(self) -> list[Stage]:
        """A trusted kit promises that no model is asked."""
        if self._order.problem is None or self._trial.jury.kit.has_trusted_reference:
            return []
        if (proposal := await self._desk(Need.TARGETED_INPUTS)) is None:
            return []
        self._caveats.append("The first search found nothing, so your code was sent to the model for test ideas.")
        with contextlib.suppress(Refusal, TimeoutError):
            async with asyncio.timeout((self._deadline - time.monotonic()) / 2):
                for part in proposal.parts:
                    return await targeted_stages(part, self._boxes, self._trial.jury, self._order.seed)
        return []

    def _record(self, investigation: Investigation, result: Result) -> Record:
        trial, search, conclusion = self._trial, investigation.search, investigation.conclusion
        built = [trial.contestant.executable, *(tool.executable for part in trial.jury.parts for tool in part.tools)]
        return Record(
            created_at=datetime.now(UTC),
            stressbot_version=version("stressbot"),
            result=result,
            seed=self._order.seed,
            counts=Counts(
                tests_by_stage=+search.tests,
                checked_for_undefined_behaviour=search.checked_tests,
                unanswered=search.unanswered,
                shrink_steps=conclusion.shrink_steps if conclusion else 0,
                shrink_tests=conclusion.shrink_tests if conclusion else 0,
            ),
            sandbox=self._boxes.backend.name,
            compilers={executable.language.name: executable.toolchain for executable in built},
            models=trial.jury.kit.models,
            time_limit_seconds=self._order.time_limit_seconds,
            problem=self._order.problem,
            solution=trial.contestant.program,
            kit=trial.jury.kit,
        )
