"""Judge the solution on valid inputs. This is where the rules of evidence live."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from engine.common.concurrency import both, together
from engine.core.problem import Problem
from engine.core.result import Verdict
from engine.judge.diagnosis import crash_line
from engine.judge.finding import Disagreement, Doubt, Finding
from engine.judge.layout import Layout
from engine.judge.solution import LoadedSolution
from engine.judge.tokens import same_tokens
from engine.judge.tools.loaded_kit import Attempt, LoadedKit, Patience, Ruling, answers_of
from engine.judge.tools.previews import Previews
from sandbox import Run

Answers = dict[str, str]  # by the reference's label
Gate = Callable[[Finding], bool]

SAMPLE = "the sample"


@dataclass
class Judged:
    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    finding: Finding | None = None  # the first failure that the gate let through
    consumed: int = 0  # how many of the texts were dealt with, including those that nobody could answer


def _accepted(rulings: Sequence[Ruling]) -> bool:
    return all(ruling.accepted for ruling in rulings)


class Judge:
    def __init__(self, solution: LoadedSolution, kit: LoadedKit, problem: Problem | None) -> None:
        self.solution, self.kit, self.problem = solution, kit, problem
        self.samples = problem.samples if problem else []
        # A sample that may have been misread is one more input, for the references to answer.
        self.official = {sample.input: sample.output for sample in (problem.official_samples if problem else [])}
        self._layout = Layout(kit, self.samples)
        self._previews = Previews(kit.references)

    async def sample_inputs(self) -> list[str]:
        """Samples that may have been misread are used only if they are valid."""
        texts = [sample.input for sample in self.samples]
        return texts if self.official else await self.kit.valid(texts)

    async def test(self, texts: Sequence[str], patience: Patience, gate: Gate = lambda _: True) -> Judged:
        """Judge the texts in order, up to the first wanted failure or the end of patience."""
        judged = Judged()
        if self._previews.suits(texts):
            runs, previews = await both(self._run(texts, patience), self._previews.answers(texts))
            previewed = {text: {"": previews[text]} for text in previews.keys() - self.official.keys()}
            right = await self._matching(texts, runs, previewed)
            answers = await self._first_answers([text for text in texts[: len(runs)] if text not in right], patience)
        else:
            right = set()
            runs, answers = await both(self._run(texts, patience), self._first_answers(texts, patience))
        right |= await self._matching(texts, runs, answers)
        for text, run in zip(texts, runs, strict=False):
            judged.consumed += 1
            if text in right:
                judged.passed.append(text)
            elif (answers[text] or not run.ok) and self._suspicious(run):
                await self._complete(text, answers[text], patience)
                if finding := await self._examine(text, run, answers[text], patience):
                    judged.failed.append(text)
                    if finding.doubt is None:
                        finding = replace(finding, doubt=await self._layout_doubt(finding, patience))
                    if gate(finding):
                        judged.finding = finding
                        break
        return judged

    async def _layout_doubt(self, finding: Finding, patience: Patience) -> Doubt | None:
        if await self._layout.repeats_unlike_samples(finding.input):
            return Doubt.UNSHOWN_RECORDS
        if text := await self._layout.respaced(finding.input):
            runs = await self._run([text], patience)
            if await self._matching([text], runs, {text: finding.answers}):
                return Doubt.TRAILING_SPACE
        return None

    async def _run(self, texts: Sequence[str], patience: Patience) -> list[Run]:
        return await self.solution.run(texts, patience)

    def _suspicious(self, run: Run) -> bool:
        return True

    async def _first_answers(self, texts: Sequence[str], patience: Patience) -> dict[str, Answers]:
        """One model's answer is enough to pass a test. Trusted references are all asked, and must agree."""
        answers: dict[str, Answers] = {text: {} for text in texts}
        for text in self.official.keys() & answers.keys():
            answers[text][SAMPLE] = self.official[text]
        for reference in self.kit.references:
            asked = [
                text for text, known in answers.items() if not known or (reference.trusted and SAMPLE not in known)
            ]
            for text, answer in (await answers_of(reference, asked, patience)).items():
                answers[text][reference.label] = answer
        await self._require_agreement(answers)
        return answers

    async def _complete(self, text: str, answers: Answers, patience: Patience) -> None:
        if SAMPLE not in answers:
            missing = [each for each in self.kit.references if not each.trusted and each.label not in answers]
            replies = await together(answers_of(reference, [text], patience) for reference in missing)
            answers.update({each.label: reply[text] for each, reply in zip(missing, replies, strict=True) if reply})
            await self._require_agreement({text: answers})

    async def _require_agreement(self, answers: dict[str, Answers]) -> None:
        attempts = [Attempt(text, *pair) for text in answers for pair in permutations(answers[text].values(), 2)]
        for attempt, rulings in zip(attempts, await self.kit.rule(attempts), strict=True):
            if not _accepted(rulings):
                raise Disagreement(attempt.input, answers[attempt.input])

    async def _matching(self, texts: Sequence[str], runs: list[Run], answers: dict[str, Answers]) -> set[str]:
        attempts = [
            Attempt(text, run.stdout.decode(errors="replace"), next(iter(answers[text].values())))
            for text, run in zip(texts, runs, strict=False)
            if run.ok and answers.get(text)
        ]
        rulings = await self.kit.rule(attempts)
        return {attempt.input for attempt, ruled in zip(attempts, rulings, strict=True) if _accepted(ruled)}

    async def _examine(self, text: str, run: Run, answers: Answers, patience: Patience) -> Finding | None:
        actual = run.stdout.decode(errors="replace")
        is_sample = SAMPLE in answers
        if not run.ok:
            verdict, what, doubt = self.solution.breach(run)
            if not answers:
                doubt = Doubt.NO_REFERENCE
            elif verdict is Verdict.OLE and 4 * max(map(len, answers.values())) > self.solution.limits().output_bytes:
                doubt = Doubt.LONG_ANSWER
            line = crash_line(run, self.solution.executable.source_name) if verdict is Verdict.RE else None
            return Finding(text, verdict, actual, answers, doubt, is_sample, what, line=line)

        by_answer = await self.kit.rule([Attempt(text, actual, answer) for answer in dict.fromkeys(answers.values())])
        # Within tolerance of one reference, though just outside it for another, is right.
        if any(map(_accepted, by_answer)):
            return None
        rulings = [ruling for ruled in by_answer for ruling in ruled]
        doubt = None
        if any(ruling.accepted for ruling in rulings):
            doubt = Doubt.SPLIT
        elif any(ruling.accepted is None for ruling in rulings):
            doubt = Doubt.CHECKER
        elif not self.kit.is_trusted and self._near_miss(actual, answers):
            doubt = Doubt.BORDERLINE
        elif len(answers) < 2 and not is_sample and not self.kit.is_trusted:
            doubt = Doubt.ONE_REFERENCE
        detail = next((ruling.reason for ruling in rulings if ruling.reason and not ruling.accepted), "")
        return Finding(text, Verdict.WA, actual, answers, doubt, is_sample, detail=detail)

    def _near_miss(self, actual: str, answers: Answers) -> bool:
        """A model's reference may itself be off by the tolerance, so only twice that shows an error."""
        return any(
            same_tokens(actual, answer, comparison.ignore_case, 2 * comparison.tolerance)
            for comparer in self.kit.comparers
            if (comparison := comparer.comparison) and comparison.tolerance
            for answer in answers.values()
        )
