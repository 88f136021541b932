"""The record of one pass through a format, and the one definition of "smaller"."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .cursor import Cursor
from .styles import Style, Window


class Kind:
    """One sort of thing that a format can read, with its bounds.

    Whatever it looks like as text, its value is a list of integers, so that edits apply to every kind.
    """

    lo = hi = 0
    length = 1  # how many integers; for a word, the fewest
    is_text = False
    opens_line = True  # false where there is no line to end, as for a graph with no edges

    def parse(self, cursor: Cursor) -> list[int]:
        raise NotImplementedError

    def draw(self, style: Style, site: int) -> list[int]:
        raise NotImplementedError

    def options(self, window: Window, site: int) -> Iterator[list[int]]:
        """Yield every value within the window."""
        raise NotImplementedError

    def fit(self, values: list[int]) -> list[int]:
        """Return a valid value close to `values`, which may be too short, too long or out of bounds."""
        raise NotImplementedError

    def show(self, values: list[int]) -> str:
        return " ".join(map(str, values))

    def present(self, values: list[int]) -> Any:
        """Return what the format's read returns."""
        return list(values)

    def bounds(self, position: int) -> tuple[int, int]:
        return self.lo, self.hi

    def simplest(self, position: int = 0) -> int:
        lo, hi = self.bounds(position)
        return max(lo, min(hi, 0))


class Mark(Kind):
    """Structure with no value: the end of a line, or the start of a case."""

    length = 0


END_OF_LINE = Mark()
CASE = Mark()


class Separator(Kind):
    """What stands between the values of this line, in the place of a space."""

    length = 0

    def __init__(self, text: str) -> None:
        if not text.strip():
            raise ValueError("a separator needs a character other than space")
        self.text = text

    def parse(self, cursor: Cursor) -> list[int]:
        cursor.split_at(self.text.strip())
        return []

    def draw(self, style: Style, site: int) -> list[int]:
        return []

    def options(self, window: Window, site: int) -> Iterator[list[int]]:
        return iter([[]])

    def fit(self, values: list[int]) -> list[int]:
        return []


class Field:
    """One read. `site` identifies the place in the format's code that made it."""

    __slots__ = ("kind", "site", "values")

    def __init__(self, site: int, kind: Kind, values: list[int]) -> None:
        self.site, self.kind, self.values = site, kind, values

    def holding(self, values: list[int]) -> Field:
        return Field(self.site, self.kind, values)


Tape = list[Field]
Size = tuple[int, int, list[int], str]


def render(tape: Tape) -> str:
    lines: list[str] = []
    words: list[str] = []
    between = " "
    for field in tape:
        if field.kind is END_OF_LINE:
            lines.append(between.join(words) + "\n")
            words, between = [], " "
        elif not field.values:
            between = field.kind.text if isinstance(field.kind, Separator) else between
        elif word := field.kind.show(field.values):
            words.append(word if between == " " or field.kind.is_text else word.replace(" ", between))
    return "".join(lines)


def size_of(tape: Tape) -> Size:
    """Sort key: fewer numbers and characters, then smaller magnitudes, then earlier letters.

    Magnitudes are compared by their sum and then from the left, and 1 comes before -1.
    """
    numbers: list[int] = []
    words: list[str] = []
    for field in tape:
        if field.kind.is_text:
            words.append(field.kind.show(field.values))
        else:
            numbers += field.values
    letters = "".join(words)
    from_left = [2 * abs(number) + (number < 0) for number in numbers]
    return len(numbers) + len(letters), sum(map(abs, numbers)), from_left, letters
