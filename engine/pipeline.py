"""The way of one job: problem, kit, investigation, evidence."""

import asyncio
import random
import time
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version

from engine.concurrency import Report, both
from engine.context import Context
from engine.errors import AuditionFailed, ModelUnavailable, Refusal
from engine.evidence.archive import write_zip
from engine.evidence.record import Counts, Record
from engine.kits.audition import check_samples
from engine.kits.jury import Jury
from engine.kits.kit import Kit
from engine.kits.loading import Boxes
from engine.kits.preparing import Preparations
from engine.models.budget import Payer
from engine.problems.problem import Problem
from engine.request import Request
from engine.results import Outcome, Result
from engine.shared_inputs import SharedInputs
from engine.stress.contestant import Contestant, require_portable
from engine.stress.helping import ModelHelp
from engine.stress.illustrating import graphs_of
from engine.stress.investigation import Investigation, Plan
from engine.stress.own_programs import OwnPrograms
from engine.stress.trial import Trial
from engine.stress.wording import conclude


class Pipeline:
    """Runs one request."""

    _boxes: Boxes
    _trial: Trial

    def __init__(
        self, context: Context, preparations: Preparations, request: Request, payer: Payer, report: Report
    ) -> None:
        self._context, self._preparations = context, preparations
        self._settings, self._library = context.settings, context.library
        self._request, self._payer, self._report = request, payer, report
        self._scope = request.problem.scope
        self._caveats: list[str] = []
        self._seed = random.randrange(1000) if request.seed is None else request.seed
        self._own: OwnPrograms | None = None
        self.problem: Problem | None = None  # once it has been read

    async def run(self) -> Result:
        self._boxes = Boxes(await self._context.backend(self._report))
        # The default search is part of a job's time; a longer one that was asked for comes on top.
        extra = max(0, (self._request.seconds or 0) - self._settings.search_seconds)
        async with self._context.deadline(extra) as deadline, self._boxes:
            await self._load()
            investigation = await self._investigate(deadline)
            result = await asyncio.to_thread(conclude, investigation)
            result.graphs = await graphs_of(self._trial, result.input) if self._request.evidence else []
        result.seed, result.language = self._seed, self._trial.contestant.program.language
        result.problem_title = self.problem.title if self.problem else None
        if result.outcome is not Outcome.ERROR:
            result.notes += self._caveats
            if self._request.shares:
                await self._learn_from(investigation, result)
            if self._request.evidence:
                result.evidence = await asyncio.to_thread(write_zip, self._record(investigation, result))
        return result

    @property
    def _time_limit(self) -> float | None:
        return self._request.time_limit_seconds or (self.problem.time_limit_seconds if self.problem else None)

    @property
    def _shared(self) -> SharedInputs:
        return SharedInputs(self._context.database.counterexamples, self.problem, self._trial.jury)

    async def _load(self) -> None:
        request, boxes = self._request, self._boxes
        kit = await self._ready_kit()
        require_portable(request.solution)
        problem = self.problem
        self._report("Compiling")
        compiling = Contestant.load(
            boxes, request.solution, self._time_limit, problem.memory_limit_mb if problem else None
        )
        jury: Jury | None
        if kit:
            contestant, jury = await both(compiling, self._jury(kit))
        else:
            contestant = await compiling  # first, so that a compile error costs no model request
            jury = await self._new_jury()
        if jury and problem and (request.problem.package or not request.given.is_empty):
            await check_samples(jury, problem.official_samples)
        if jury and self._payer.user and request.input is not None and not jury.can_validate:
            raise Refusal("This problem's kit cannot tell whether an input is valid. Send the solution without one.")
        if not request.own.is_empty:
            self._own = await OwnPrograms.load(boxes, request.own, problem, jury)
            jury = jury or self._own.jury
        assert jury
        self._trial = Trial(contestant, jury, problem)

    async def _jury(self, kit: Kit) -> Jury:
        if self.problem and self.problem.ignores_case:
            kit = kit.ignoring_case()
        return await Jury.load(self._boxes, kit.replaced_by(self._request.given))

    async def _new_jury(self) -> Jury | None:
        """Return None if no kit can be written, but the student's own programs can be compared."""
        assert self.problem
        try:
            kit = await self._library.obtain(self.problem, self._scope, self._payer, self._boxes.backend, self._report)
        except (ModelUnavailable, AuditionFailed):
            own = self._request.own
            if not (own.references and (own.generators or self._request.input is not None)):
                raise
            self._caveats.append("No model could write references, so only your own programs were used.")
            return None
        return await self._jury(kit)

    async def _ready_kit(self) -> Kit | None:
        """Find the problem, and return its kit unless a model has yet to write one."""
        request, given = self._request, self._request.given
        if entry := await self._context.catalogue.open(request.problem, self._payer, self._report):
            self.problem, self._caveats = entry.problem, entry.caveats
            if entry.kit:
                return entry.kit
        if given.references and (given.format or given.generators or (request.input is not None and not self.problem)):
            return Kit(parts=[])
        if self.problem is None:
            raise Refusal(
                "I need the problem (--problem LINK or FILE), or else a reference (--ref) and a source of "
                "inputs (--format, --gen or --input)."
            )
        stored = await self._library.stored(self.problem, self._scope)
        return stored or (Kit(parts=[]) if given.references and request.input is not None else None)

    async def _investigate(self, deadline: float) -> Investigation:
        request, trial, user = self._request, self._trial, self._payer.user
        plan = Plan(
            seed=self._seed,
            search_seconds=min(request.seconds or self._settings.search_seconds, (deadline - time.monotonic()) * 0.9),
            shrink_seconds=self._settings.shrink_seconds,
            deadline=deadline,
            own_input=request.input,
            own_input_only=not request.search,
            earlier_inputs=tuple(await self._shared.all()),
            own_stages=tuple(self._own.stages(self._seed) if self._own else ()),
        )
        if user and self.problem and not trial.jury.is_students:
            failures = await self._context.history.failures(user, self.problem, request.solution)
            plan = replace(plan, own_failures=tuple(failures))
        helpers = ModelHelp(
            self._context, trial, self._boxes, self._scope, self._payer, deadline, self._seed, self._report
        )
        investigation = Investigation(trial, self._boxes, plan, self._report, helpers if request.model_help else None)
        await investigation.run()
        if helpers.saw_solution:
            self._caveats.append("The first search found nothing, so your code was sent to the model for test ideas.")
        if self._own:
            investigation, note = await self._own.compare(investigation, self._boxes, self._report)
            self._trial = investigation.trial
            self._caveats += filter(None, [note])
        return investigation

    async def _learn_from(self, investigation: Investigation, result: Result) -> None:
        # One user's programs, and what a model wrote after reading their code, stay out of all that others share.
        shareable = not investigation.is_targeted and not self._own
        problem, kit, disagreement = self.problem, self._trial.jury.kit, investigation.disagreement
        if disagreement and problem and not kit.has_trusted_reference:
            disputed = disagreement.input if shareable and self._request.input is None else None
            await self._preparations.rebuild(problem, self._scope, kit, disputed, self._payer.user)
        if shareable and result.outcome is Outcome.COUNTEREXAMPLE and result.input:
            await self._shared.add(result.input)

    def _record(self, investigation: Investigation, result: Result) -> Record:
        trial, search, conclusion = self._trial, investigation.search, investigation.conclusion
        built = [
            trial.contestant.executable,
            *(tool.executable for part in trial.jury.parts for tool in part.tools),
        ]
        return Record(
            created_at=datetime.now(UTC),
            stressbot_version=version("stressbot"),
            result=result,
            seed=self._seed,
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
            time_limit_seconds=self._time_limit,
            problem=self.problem,
            solution=trial.contestant.program,
            kit=trial.jury.kit,
        )
