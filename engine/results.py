"""What a job ends with."""

from enum import StrEnum

from pydantic import BaseModel, Field, computed_field


class Outcome(StrEnum):
    COUNTEREXAMPLE = "counterexample"
    NONE_FOUND = "none_found"
    UNCONFIRMED = "unconfirmed"
    COMPILE_ERROR = "compile_error"
    ERROR = "error"


class Verdict(StrEnum):
    WA = "WA"
    RE = "RE"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    UB = "UB"


class Result(BaseModel):
    outcome: Outcome
    verdict: Verdict | None = None
    headline: str
    detail: str = ""  # a program's own words: the compiler's lines, an exception, a checker's reason
    notes: list[str] = []  # why it can be believed, how minimal it is, what was tried
    warnings: list[str] = []  # the compiler's, where they may point at the bug
    input: str | None = None
    input_summary: str | None = None  # one line about an input too long to show
    expected: str | None = None
    actual: str | None = None
    other_answers_valid: bool = False
    line: int | None = None  # in the solution, for RE and UB
    tests_run: int = 0
    search_seconds: float = 0
    seed: int | None = None
    language: str | None = None
    problem_title: str | None = None
    model_requests: int = 0
    needs_statement: bool = False  # the job can be sent again with the problem's page or text
    evidence: bytes | None = Field(default=None, exclude=True, repr=False)  # the zip

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        return "\n".join(filter(None, [self.headline, self.detail, self.input_summary, *self.notes, *self.warnings]))
