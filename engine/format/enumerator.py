"""Enumerate: behind `r` stands an odometer that walks every choice in a small window."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator

from .errors import Invalid, TooBig
from .reader import Format
from .styles import Window
from .tape import Kind, Mark, Tape

_SECONDS = 2


class _Odometer:
    def __init__(self, window: Window, magnitude: float) -> None:
        self._window = window
        self._magnitude = self._magnitude_left = magnitude
        self._wheels: list[Iterator[list[int]]] = []
        self._shown: list[list[int]] = []
        self._at = 0

    def next(self, kind: Kind, site: int) -> list[int]:
        if isinstance(kind, Mark):
            return []
        if self._at == len(self._wheels):
            wheel = kind.options(self._window, site)
            first = next(wheel, None)
            if first is None:
                raise Invalid("nothing in the window fits")
            self._wheels.append(wheel)
            self._shown.append(first)
        values = self._shown[self._at]
        self._at += 1
        if not kind.is_text:
            self._magnitude_left -= sum(map(abs, values))
            if self._magnitude_left < 0:
                raise Invalid("the values are too large")
        return values

    def advance(self) -> bool:
        self._at, self._magnitude_left = 0, self._magnitude
        while self._wheels:
            following = next(self._wheels[-1], None)
            if following is not None:
                self._shown[-1] = following
                return True
            self._wheels.pop()
            self._shown.pop()
        return False


def enumerate_window(
    form: Format, window: Window, budget: int, most: int, magnitude: float = math.inf
) -> tuple[list[Tape], bool]:
    """Return the window's valid inputs of up to `budget` values, and whether that is all of them.

    Their magnitudes sum to at most `magnitude`. The walk stops after `most` valid inputs, or ten times as many
    dead ends, or when the format proves slow.
    """
    source = _Odometer(window, magnitude)
    tapes: list[Tape] = []
    stop_at = time.process_time() + _SECONDS
    for _ in range(10 * most):
        try:
            tapes.append(form.run(source, budget))
        except TooBig:
            window.too_long = True
        except Invalid:
            pass
        if not source.advance():
            return tapes, True
        if len(tapes) >= most or time.process_time() > stop_at:
            break
    return tapes, False
