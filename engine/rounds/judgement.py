"""Judge one solution on a problem's fixed tests.

The answers are stored, so a passing solution needs no kit beyond its checker. A failure is run again in a fresh
process under the usual rules of evidence, and counts only if no doubt remains.
"""

import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from itertools import takewhile

from engine.common.concurrency import both, together
from engine.common.errors import KitFault, Refusal
from engine.core.kit import Part
from engine.core.program import Program
from engine.judge.diagnosis import compiler_lines
from engine.judge.finding import Doubt, Finding
from engine.judge.judge import Answers, Judge
from engine.judge.layout import can_cast_doubt
from engine.judge.rerun import fail_afresh
from engine.judge.solution import LoadedSolution, require_portable
from engine.judge.tools.loaded_kit import Attempt, LoadedKit, Patience
from engine.judge.tools.loaded_part import Boxes, LoadedPart, load_part
from engine.rounds.round import Case, Judgement, Materials, Origin, Status
from sandbox import CompileError

_MAY_BE_RIGHT = (Doubt.SPLIT, Doubt.BORDERLINE, Doubt.TRAILING_SPACE)  # a comparison accepts it, or nearly
_MOST_DOUBTS = 12
_SURVEY_SECONDS = 1
_SURVEY_CHARACTERS = 2000


class _KnownJudge(Judge):
    def __init__(self, solution: LoadedSolution, kit: LoadedKit, materials: Materials, cases: Sequence[Case]) -> None:
        super().__init__(solution, kit, materials.problem)
        self._known = {case.input: case.by_label for case in cases}

    async def _first_answers(self, texts: Sequence[str], patience: Patience) -> dict[str, Answers]:
        return {text: self._known.get(text, {}) for text in texts}

    async def _complete(self, text: str, answers: Answers, patience: Patience) -> None:
        pass


async def judge(boxes: Boxes, program: Program, materials: Materials, cases: list[Case], start: int = 0) -> Judgement:
    """Judge it on the cases from `start` on. Raises for a fault of ours."""
    problem = materials.problem
    try:
        require_portable(program)
        solution, comparers = await both(
            LoadedSolution.load(boxes, program, problem.time_limit_seconds, problem.memory_limit_mb),
            together(_load(boxes, part, checker=True) for part in materials.whole_kit.parts),
        )
        return await _Judging(boxes, solution, LoadedKit(comparers), materials, cases).run(start)
    except CompileError as error:
        return Judgement(status=Status.COMPILE_ERROR, detail=compiler_lines(str(error)))
    except KitFault:
        raise
    except Refusal:  # its words may come from a program that has read a hidden input
        detail = "It imports a module that is not installed here, or uses %I64d. Use the standard library, and %lld."
        return Judgement(status=Status.UNJUDGED, detail=detail)


async def _load(boxes: Boxes, part: Part, *, form: bool = False, checker: bool = False) -> LoadedPart:
    """Only what is asked for is given a box. No reference is."""
    wanted = Part(name=part.name, model=part.model)
    if form and part.format and part.model and can_cast_doubt(part.format):
        wanted = wanted.model_copy(update={"format": part.format})
    if checker and part.comparison and part.comparison.checker:
        wanted = wanted.model_copy(update={"comparison": part.comparison})
    return LoadedPart(part) if wanted.is_empty else replace(await load_part(boxes, wanted), part=part)


class _Judging:
    def __init__(
        self, boxes: Boxes, solution: LoadedSolution, comparers: LoadedKit, materials: Materials, cases: list[Case]
    ) -> None:
        self._boxes, self._solution, self._comparers = boxes, solution, comparers
        self._materials, self._cases = materials, cases
        self._tests = [at for at, case in enumerate(cases) if case.answers]
        self._judge: Judge | None = None

    async def run(self, start: int) -> Judgement:
        tests = [at for at in self._tests if at >= start]
        judged, unvouched = Judgement(status=Status.PASSED), 0
        async with aclosing(self._outcomes(tests, time.monotonic() + 3600)) as outcomes:
            async for at, is_right in outcomes:
                if is_right:
                    judged.passed += 1
                    continue
                position = self._tests.index(at) + 1
                finding = await self._again(at)
                if finding and finding.doubt is None:
                    judged.status, judged.verdict, judged.doubts = Status.REJECTED, finding.verdict, []
                    judged.position, judged.origin = position, self._cases[at].origin
                    judged.failed = [at, *await self._survey(tests[tests.index(at) + 1 :])]
                    return judged
                judged.passed += finding is None
                what = f"possible {finding.verdict.full_name.lower()}" if finding else "a failure"
                judged.doubts.append(f"{what} on test {position}: {finding.doubt if finding else Doubt.NOT_REPEATED}")
                unvouched += finding is not None and finding.doubt not in _MAY_BE_RIGHT
                if unvouched >= _MOST_DOUBTS and 2 * unvouched > position and not start:
                    tests = tests[:position]
                    break
        # Or a program that only kills itself, or only crashes the checker, would pass.
        if not start and 2 * unvouched > len(tests):
            judged.status = Status.UNJUDGED
            judged.detail = f"It passed too few tests to count, but no failure could be confirmed ({judged.doubts[0]})."
        return judged

    async def _outcomes(self, tests: list[int], until: float) -> AsyncGenerator[tuple[int, bool | None], None]:
        """Whether each is right; None if that is unclear. Large tests go one by one, so a failure spares the rest."""
        while tests and time.monotonic() < until:
            small = list(takewhile(lambda at: self._cases[at].origin is not Origin.LARGE, tests))
            cases = [self._cases[at] for at in small or tests[:1]]
            if not small:
                await self._solution.calibrate()  # or a time-out would have to be run once more
            runs = await self._solution.run([each.input for each in cases], Patience(time.monotonic() + 1))
            attempts = [
                Attempt(case.input, run.stdout.decode(errors="replace"), next(iter(case.answers)))
                for case, run in zip(cases, runs, strict=False)
                if run.ok
            ]
            rulings = iter(await self._comparers.rule(attempts))
            for at, run in zip(tests, runs, strict=False):
                if run.ok:
                    accepted = {ruling.accepted for ruling in next(rulings)}
                    yield at, accepted.pop() if len(accepted) == 1 else None
                else:
                    yield at, None if self._solution.breach(run).doubt else False
            tests = tests[len(runs) :]

    async def _again(self, at: int) -> Finding | None:
        if self._judge is None:  # a model's formats can cast doubt on an input's layout
            parts = self._comparers.parts
            formats = await together(_load(self._boxes, each.part, form=True) for each in parts)
            kit = LoadedKit([replace(part, format=other.format) for part, other in zip(parts, formats, strict=True)])
            self._judge = _KnownJudge(self._solution, kit, self._materials, self._cases)
        return await fail_afresh(self._judge, self._cases[at].input, None)

    async def _survey(self, tests: list[int]) -> list[int]:
        """The further small tests that a wrong solution fails, for the recap."""
        small = [at for at in tests if len(self._cases[at].input) < _SURVEY_CHARACTERS]
        outcomes = self._outcomes(small, time.monotonic() + _SURVEY_SECONDS)
        return [at async for at, is_right in outcomes if is_right is False]
