"""Validate: behind `r` stands a text."""

from __future__ import annotations

from .cursor import Cursor
from .tape import CASE, END_OF_LINE, Kind


class Validator(Cursor):
    def next(self, kind: Kind, site: int) -> list[int]:
        if kind is END_OF_LINE:
            self.end_line()
        return [] if kind is END_OF_LINE or kind is CASE else kind.parse(self)
