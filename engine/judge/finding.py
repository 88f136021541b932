"""What a judge finds, as codes and data."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from engine.core.result import Verdict

Answers = dict[str, str]  # by the reference's label

SAMPLE = "the sample"  # the label of an official sample's output


class Source(Enum):
    """Who gave an answer."""

    SAMPLE = auto()
    TRUSTED = auto()  # a reference from an operator, a moderator, a package or the terminal's user
    MODEL = auto()
    ORGANISER = auto()  # their accepted solution, in a round
    STUDENT = auto()  # a brute force that came with the solution


class Symptom(Enum):
    """What a run showed."""

    OTHER_OUTPUT = auto()  # it ended well, with an output that the first answer does not match
    CRASH = auto()
    KILLED = auto()  # from outside
    UNKNOWN_INSTRUCTION = auto()  # in a program that asks for a certain processor
    CPU_TIME = auto()
    IDLE = auto()
    WALL_TIME = auto()
    MEMORY = auto()
    BOX_MEMORY = auto()  # it ran out, but a box has too little more than the problem allows
    OUTPUT_SIZE = auto()
    SANITIZER_REPORT = auto()
    UNSET_VARIABLE = auto()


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


class Minimality(StrEnum):
    """How shrinking ended."""

    LOCAL = "No single edit makes it smaller."
    DEADLINE = "Shrinking stopped at the deadline, so a smaller input may exist."
    FAULT = "Shrinking stopped at a fault in the kit, so a smaller input may exist."
    UNSTEADY = "A smaller input failed too, but that could not be confirmed."
    GENERATED = (
        "It is the smallest failing input that the generator made. A format or validator would let it be shrunk."
    )
    UNREAD = "It was not shrunk, since its layout could not be guessed. That needs a format."
    UNSHRUNK = "It was not shrunk. That needs a format or a validator."


@dataclass(frozen=True)
class Finding:
    input: str
    verdict: Verdict
    actual: str
    answers: Answers
    doubt: Doubt | None = None
    is_sample: bool = False
    what: str = ""  # completes "Your solution …", where the verdict is not WA
    detail: str = ""
    line: int | None = None
    symptom: Symptom | None = None

    @property
    def expected(self) -> str | None:
        return next(iter(self.answers.values()), None)


@dataclass
class Retest:
    """An input that is no longer valid, or that no reference answers, is in neither list."""

    fixed: list[str] = field(default_factory=list)
    failing: list[str] = field(default_factory=list)


class Disagreement(Exception):
    """References gave conflicting answers to a valid input, so this kit can accuse nobody."""

    def __init__(self, text: str, answers: Answers) -> None:
        super().__init__()
        self.input, self.answers = text, answers
