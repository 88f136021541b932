"""Doubts about an input's layout, where a model's format can follow the statement and still differ from the judge."""

import re
from collections.abc import Sequence

from engine.core.problem import Sample
from engine.judge.tools.loaded_kit import LoadedKit

_RUNS_TO_THE_END = re.compile(r"\.more\(")
_OPTIONAL_WORDS = re.compile(r"\.more_on_line\(|\.word\(\s*0\b")


def can_cast_doubt(format_source: str) -> bool:
    return bool(_RUNS_TO_THE_END.search(format_source) or _OPTIONAL_WORDS.search(format_source))


class Layout:
    def __init__(self, kit: LoadedKit, samples: Sequence[Sample]) -> None:
        self._formats = [] if kit.is_trusted else kit.formats
        self._samples = [sample.input for sample in samples]
        self._sample_turns: int | None = None

    async def repeats_unlike_samples(self, text: str) -> bool:
        """A statement's "several test cases" can outlive the splitting of its tests into one case each.

        With no count in the input, only a sample can show that a solution must read more than one.
        """
        form = next((form for form in self._formats if _RUNS_TO_THE_END.search(form.source)), None)
        if form is None:
            return False
        if self._sample_turns is None:
            self._sample_turns = await form.repeats(self._samples)
        # One case takes one turn, or none if the format reads the first before its loop.
        return self._sample_turns <= 1 and await form.repeats([text]) > self._sample_turns

    async def respaced(self, text: str) -> str | None:
        """Where a line ends in an empty word, a judge may write "2 " for our "2". Return that form, if any."""
        form = next((form for form in self._formats if _OPTIONAL_WORDS.search(form.source)), None)
        padded = await form.padded(text) if form else text
        return padded if padded != text else None
