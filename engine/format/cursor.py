"""A place in an input's text. Lines must match the format; the amount of space need not."""

from __future__ import annotations

from .errors import Invalid


class Cursor:
    def __init__(self, text: str) -> None:
        self._lines = text.rstrip().split("\n")
        self._row = self._column = 0
        self._words = self._lines[0].split()
        self._separated = False

    def error(self, fault: str) -> Invalid:
        return Invalid(f"line {self._row + 1}: {fault}")

    def at_line_end(self) -> bool:
        return self._column == len(self._words)

    def at_end(self) -> bool:
        return self._row >= len(self._lines) - 1 and self.at_line_end()

    def words(self, count: int) -> list[str]:
        words = self._words[self._column : self._column + count]
        if len(words) < count:
            where = "input" if self._row >= len(self._lines) else "line"
            raise self.error(f"the {where} ends too early: {count - len(words)} more expected")
        self._column += count
        return words

    def peek(self, count: int) -> tuple[str, ...]:
        return tuple(self._words[self._column : self._column + count])

    def split_at(self, separator: str) -> None:
        if self._words:
            self._words = [word.strip() for word in self._lines[self._row].split(separator)]
        self._separated = True

    def rest_of_line(self) -> str:
        """Up to the next separator, if the line has one."""
        if self.at_line_end():
            return ""
        if self._separated:
            return self.words(1)[0]
        rest = self._lines[self._row].split(None, self._column)[-1].strip()
        self._column = len(self._words)
        return rest

    def integers(self, count: int, lo: int, hi: int) -> list[int]:
        values = []
        for word in self.words(count):
            try:
                value = int(word)
            except ValueError:
                value = None
            if value is None or str(value) != word:  # int() also takes 007, +7 and 1_000
                raise self.error(f"{word[:30]!r} is not an integer")
            if not lo <= value <= hi:
                raise self.error(f"{word[:30]} is outside {lo}..{hi}")
            values.append(value)
        return values

    def end_line(self) -> None:
        if not self.at_line_end():
            raise self.error(f"unexpected {self._words[self._column][:30]!r} where the line should end")
        self._row += 1
        self._column, self._separated = 0, False
        self._words = self._lines[self._row].split() if self._row < len(self._lines) else []
