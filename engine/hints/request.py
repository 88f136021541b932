"""The request for hints. It sees the solution and its failure, and no reference."""

from engine.common.templates import render
from engine.core.hints import When
from engine.evidence.record import Record
from engine.hints.patch import MOST_CHANGED_LINES
from engine.hints.probe import MOST_WATCHED
from engine.models.provider import Question
from engine.models.replies import Reply
from sandbox import LANGUAGES


class HintReply(Reply):
    diagnosis: str  # for the model's own thinking; nobody is shown it
    nudge: str
    patch: list[str]
    invariant: str
    line: int
    when: When
    condition: str
    watch: list[str]


def hint_request(record: Record) -> Question:
    solution, problem = record.solution, record.problem
    lines = solution.source.rstrip().split("\n")
    text = render(
        "hints/prompt.txt",
        problem=problem if problem and problem.statement else None,
        language=LANGUAGES[solution.language].title,
        listing="\n".join(f"{number}| {line}" for number, line in enumerate(lines, 1)),
        result=record.result,
        most_lines=MOST_CHANGED_LINES,
        most_watched=MOST_WATCHED,
    )
    return Question("hints", text, problem.pictures if problem else ())
