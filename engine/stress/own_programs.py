"""A student's own brute force and generator. Nobody has vouched for them, so they accuse nobody by themselves."""

import time
from dataclasses import replace
from typing import Self

from engine.common.concurrency import Report
from engine.common.errors import Refusal
from engine.common.texts import count
from engine.core.kit import STUDENT, Part
from engine.core.problem import Problem
from engine.judge.judge import Trial
from engine.judge.tools.loaded_kit import Jury, Patience, answers_of
from engine.judge.tools.loaded_part import Boxes, LoadedPart, load_part
from engine.kits.audition import check_samples
from engine.stress.search.stages import Generated, Stage
from engine.stress.stress_test import Investigation


class OwnPrograms:
    def __init__(self, loaded: LoadedPart, kit: Jury | None) -> None:
        self._loaded, self._kit = loaded, kit
        # The kit's formats, generators and comparisons serve it, but not its references.
        parts = [
            replace(each, part=each.part.model_copy(update={"references": []}), references=[])
            for each in (kit.parts if kit else [])
        ]
        self.jury = Jury([*parts, loaded])

    @classmethod
    async def load(cls, boxes: Boxes, part: Part, problem: Problem | None, kit: Jury | None) -> Self:
        """Raises Refusal unless the brute force passes the samples."""
        own = cls(await load_part(boxes, part.model_copy(update={"name": STUDENT})), kit)
        samples = problem.official_samples if problem else []
        for reference in own.jury.references if samples else []:
            try:
                await check_samples(own.jury, samples)
            except Refusal as fault:
                raise Refusal(f"Your brute force must pass the samples. {fault}") from None
            texts = [sample.input for sample in samples]
            if not await answers_of(reference, texts, Patience(time.monotonic() + 20, 3, reach=None)):
                raise Refusal(f"Your brute force must pass the samples, and {reference.label} finishes none in 3 s.")
        return own

    def stages(self, seed: int) -> list[Stage]:
        """Its generator's inputs are put to the kit's references only if the kit can tell that they are valid."""
        if self._kit is None or not self._kit.can_validate:
            return []
        return [Generated("own generator", 6, each, self._kit, seed) for each in self._loaded.generators]

    async def compare(self, first: Investigation, boxes: Boxes, report: Report) -> tuple[Investigation, str | None]:
        """If the kit found nothing, try the brute force. Return the investigation that counts, and a note on it."""
        trial = first.trial
        if self._kit is None or not self._loaded.references or first.conclusion or first.disagreement:
            return first, None
        report("Comparing with your brute force")
        plan = replace(first.plan, own_failures=(), own_stages=(), search_seconds=first.plan.search_seconds / 2)
        second = Investigation(
            Trial(trial.contestant, self.jury, trial.problem), boxes, replace(plan, checked_build=False), report
        )
        await second.run()
        if second.conclusion is None:
            return first, f"It also agrees with your brute force on {count(second.search.tests.total(), 'input')}."
        text = second.conclusion.finding.input
        if not self._kit.can_validate:
            return second, None
        third = Investigation(trial, boxes, replace(plan, own_input=text, search_seconds=0), report)
        await third.run()
        if third.conclusion or third.disagreement:
            third.own_input, third.retest = first.own_input, first.retest
            third.search.tests += first.search.tests
            return third, None
        second.retest = first.retest
        agreed = third.search.has_passed(text)
        return second, "The problem's references accept your solution here, so suspect the brute force." * agreed
