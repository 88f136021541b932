from dataclasses import dataclass
from enum import StrEnum

from engine.core.result import Verdict


class Doubt(StrEnum):
    """Why a failure is not a counterexample. Each completes "Unconfirmed: …"."""

    ONE_REFERENCE = "only one reference could answer this input, and it may be the one that is wrong"
    NO_REFERENCE = "no reference finishes this input, so it may be beyond what the problem allows"
    SPLIT = "the comparisons do not all reject this output, so it may be a valid answer"
    BORDERLINE = "the error is only just over the tolerance, so it may be the references' own rounding"
    CHECKER = "the checker failed on this output instead of ruling on it"
    HOST = "this host may have caused it, by being busy or short of memory"
    PROCESSOR = "the program asks for processor instructions that this host may lack"
    LONG_ANSWER = "the right output is itself near the output limit"
    NOT_REPEATED = "it did not fail the same way in a fresh process, so it may depend on chance or timing"
    UNSHOWN_RECORDS = "it has several cases with no count, which no sample does, so the judge's tests may not either"
    TRAILING_SPACE = "it passes if a space stands before the empty last value of a line, as it may on the judge"
    OWN_PROGRAMS = "only your own brute force stands behind it, and that or the input may be what is wrong"
    NO_COMPARISON = "it differs from a sample's output, but with no kit I cannot tell whether other outputs are valid"
    INVALID = "not every format accepts this input"


@dataclass(frozen=True)
class Finding:
    input: str
    verdict: Verdict
    actual: str
    answers: dict[str, str]  # by the reference's label
    doubt: Doubt | None = None
    is_sample: bool = False
    what: str = ""  # completes "Your solution …", where the verdict is not WA
    detail: str = ""
    line: int | None = None

    @property
    def expected(self) -> str | None:
        return next(iter(self.answers.values()), None)


class Disagreement(Exception):
    """References gave conflicting answers to a valid input, so this kit can accuse nobody."""

    def __init__(self, text: str, answers: dict[str, str]) -> None:
        super().__init__()
        self.input, self.answers = text, answers
