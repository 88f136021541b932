"""What a parser makes of a document, before its figures are fetched."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.common.errors import Refusal
from engine.core.problem import Picture, Problem, check_length
from engine.problems.links import Judge, Link

SEND_STATEMENT = (
    'Open the problem in your browser and send the saved page (Ctrl+S, "HTML only"), a PDF of it, or its text.'
)
NAME_ONE = "Name one by its letter: --index B, or index=B in chat."
FIGURE_MARK = "\ue002"  # stands in the statement for each figure


class SeveralProblems(Refusal):
    def __init__(self, kind: str, indexes: Iterable[str], wanted: str | None = None) -> None:
        self.indexes = list(indexes)
        missing = f", not {wanted}" if wanted else ""
        super().__init__(f"That {kind} holds problems {', '.join(self.indexes)}{missing}. {NAME_ONE}")


class Figure(NamedTuple):
    address: str
    is_formula: bool = False


@dataclass
class Reading:
    problem: Problem
    figures: list[Figure] = field(default_factory=list)
    judge: Judge | None = None
    link: Link | None = None  # where the document says that it comes from
    index: str | None = None  # its letter, where it tells no more than that

    def require_match(self, link: Link | None) -> None:
        if link is None or link.index is None:
            return
        if self.judge and self.judge is not link.judge:
            raise Refusal(f"That statement is from {self.judge}, and the link is on {link.judge}. Send the link's own.")
        if link.judge is Judge.CODEFORCES and self.index and self.index != link.index:
            raise Refusal(f"That page holds problem {self.index}, not {link.index}. Send the page of {link.index}.")
        if self.link and not self.link.names_same_problem(link):
            raise Refusal(f"That statement is of {self.link.url}, not of {link.url}. Send the link's own.")

    def finish(self, link: Link | None, pictures: Sequence[Picture | None] = ()) -> Problem:
        """`pictures` has each figure that could be had."""
        problem, source = self.problem, link or self.link
        check_length(problem.statement)
        shown = list(problem.pictures)
        names = []
        for at, figure in enumerate(self.figures):
            picture = pictures[at] if at < len(pictures) else None
            if picture is None and figure.is_formula:
                raise Refusal("This statement has formulas as pictures that I could not get. Send a PDF of the page.")
            if picture and picture not in shown:
                shown.append(picture)
            names.append(f"[figure {shown.index(picture) + 1}]" if picture else "[a figure that is not shown]")
        marks = iter(names)
        return problem.model_copy(
            update={
                "statement": re.sub(FIGURE_MARK, lambda _: next(marks, ""), problem.statement),
                "pictures": shown,
                "missing_figures": sum("not shown" in name for name in names),
                "link": source.url if source else None,
                "ignores_case": problem.ignores_case or Judge.KATTIS in (self.judge, source and source.judge),
            }
        )
