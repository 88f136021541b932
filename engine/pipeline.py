"""The way of one job: problem, kit, investigation, evidence."""

import asyncio
import contextlib
import json
import random
import time
from datetime import UTC, datetime
from importlib.metadata import version

from engine.concurrency import Report, both
from engine.context import Context
from engine.errors import Refusal
from engine.evidence.archive import write_zip
from engine.evidence.record import Counts, Record
from engine.kits.audition import check_samples
from engine.kits.jury import Jury
from engine.kits.kit import Kit
from engine.kits.loading import Boxes
from engine.kits.preparing import Preparations, Waiting
from engine.models.budget import Payer
from engine.problems.problem import Problem
from engine.request import Request
from engine.results import Outcome, Result
from engine.stress.contestant import Contestant, require_portable
from engine.stress.helping import ModelHelp
from engine.stress.investigation import Investigation, Plan
from engine.stress.trial import Trial
from engine.stress.wording import conclude

_EARLIER_INPUTS = 20
_EARLIER_CHARACTERS = 20_000


class Pipeline:
    """Runs one request."""

    _boxes: Boxes
    _trial: Trial
    _help: ModelHelp

    def __init__(
        self, context: Context, preparations: Preparations, request: Request, payer: Payer, report: Report
    ) -> None:
        self._context, self._preparations = context, preparations
        self._settings, self._database, self._library = context.settings, context.database, context.library
        self._request, self._payer, self._report = request, payer, report
        self._scope = request.problem.scope
        self._caveats: list[str] = []
        self._seed = random.randrange(1000) if request.seed is None else request.seed
        self._problem: Problem | None = None

    async def run(self) -> Result:
        self._boxes = Boxes(await self._context.backend(self._report))
        # The default search is part of a job's time; a longer one that was asked for comes on top.
        seconds = self._settings.job_seconds + max(0, (self._request.seconds or 0) - self._settings.search_seconds)
        deadline = time.monotonic() + seconds
        try:
            async with asyncio.timeout(seconds), self._boxes:
                await self._load()
                investigation = await self._investigate(deadline)
        except TimeoutError:
            raise Refusal(f"The job did not finish within its {seconds:g} s. Try again later.") from None
        result = conclude(self._trial, investigation)
        result.seed, result.language = self._seed, self._trial.contestant.program.language
        result.problem_title = self._problem.title if self._problem else None
        if result.outcome is not Outcome.ERROR:
            result.notes += self._caveats
            if self._help.saw_solution:
                result.notes.append(
                    "The first search found nothing, so your code was sent to the model for test ideas."
                )
            await self._learn_from(investigation, result)
            if self._request.evidence:
                result.evidence = await asyncio.to_thread(write_zip, self._record(investigation, result))
        return result

    @property
    def _time_limit(self) -> float | None:
        return self._request.time_limit_seconds or (self._problem.time_limit_seconds if self._problem else None)

    async def _load(self) -> None:
        request, boxes = self._request, self._boxes
        require_portable(request.solution)
        kit = await self._ready_kit()
        problem = self._problem
        self._report("Compiling")
        compiling = Contestant.load(
            boxes, request.solution, self._time_limit, problem.memory_limit_mb if problem else None
        )
        if kit:
            contestant, jury = await both(compiling, self._jury(kit))
        else:
            assert problem
            contestant = await compiling  # first, so that a compile error costs no model request
            kit = await self._library.obtain(problem, self._scope, self._payer, boxes.backend, self._report)
            jury = await self._jury(kit)
        if problem and (request.problem.package or not request.given.is_empty):
            await check_samples(jury, problem.official_samples)
        self._trial = Trial(contestant, jury, problem)

    async def _jury(self, kit: Kit) -> Jury:
        if self._problem and self._problem.ignores_case:
            kit = kit.ignoring_case()
        return await Jury.load(self._boxes, kit.replaced_by(self._request.given))

    async def _ready_kit(self) -> Kit | None:
        """Find the problem, and return its kit unless a model has yet to write one."""
        request, given = self._request, self._request.given
        if entry := await self._context.catalogue.open(request.problem, self._payer, self._report):
            self._problem, self._caveats = entry.problem, entry.caveats
            if entry.kit:
                return entry.kit
        if given.references and (given.format or given.generators or (request.input is not None and not self._problem)):
            return Kit(parts=[])
        if self._problem is None:
            raise Refusal(
                "I need the problem (--problem LINK or FILE), or else a reference (--ref) and a source of "
                "inputs (--format, --gen or --input)."
            )
        stored = await self._library.stored(self._problem, self._scope)
        return stored or (Kit(parts=[]) if given.references and request.input is not None else None)

    async def _investigate(self, deadline: float) -> Investigation:
        left = deadline - time.monotonic()
        plan = Plan(
            seed=self._seed,
            search_seconds=min(self._request.seconds or self._settings.search_seconds, left * 0.9),
            shrink_seconds=self._settings.shrink_seconds,
            deadline=deadline,
            own_input=self._request.input,
            earlier_inputs=tuple(await self._earlier_inputs()),
        )
        self._help = ModelHelp(
            self._context, self._trial, self._boxes, self._scope, self._payer, deadline, self._seed, self._report
        )
        investigation = Investigation(self._trial, self._boxes, plan, self._report, self._help)
        await investigation.run()
        return investigation

    @property
    def _history_key(self) -> str | None:
        """Inputs are shared only where this kit can tell whether they are valid."""
        jury, problem = self._trial.jury, self._problem
        if problem is None or not (jury.formats or jury.validators):
            return None
        return problem.key if problem.statement else problem.link

    async def _earlier_inputs(self) -> list[str]:
        stored = self._history_key and await self._database.counterexamples.get(self._history_key)
        return json.loads(stored) if stored else []

    async def _learn_from(self, investigation: Investigation, result: Result) -> None:
        # What a model wrote after reading one user's code stays out of everything that others share.
        shareable = not investigation.is_targeted
        problem, kit, disagreement = self._problem, self._help.kit, investigation.disagreement
        if disagreement and problem and not kit.has_trusted_reference:
            disputed = disagreement.input if shareable and self._request.input is None else None
            if await self._library.quarantine(problem, self._scope, kit, disputed) and self._settings.has_model:
                with contextlib.suppress(Refusal):  # with a full queue, the next job rebuilds it
                    await self._preparations.add([Waiting(problem=problem, scope=self._scope, user=self._payer.user)])
        text = result.input if shareable and result.outcome is Outcome.COUNTEREXAMPLE else None
        if text and len(text) <= _EARLIER_CHARACTERS and self._history_key:
            latest = list(dict.fromkeys([text, *await self._earlier_inputs()]))[:_EARLIER_INPUTS]
            await self._database.counterexamples.put(self._history_key, json.dumps(sorted(latest, key=len)))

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
            models=self._help.kit.models,
            time_limit_seconds=self._time_limit,
            problem=self._problem,
            solution=trial.contestant.program,
            kit=self._help.kit,
        )
