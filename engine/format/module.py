"""A format's global variables.

A running sum in a global must start anew for each input, while a table of primes must not be rebuilt each time.
So the globals are kept for as long as the small ones stay as they were made and the large ones keep their size.
A wrong guess cannot reach a verdict, whose input is validated alone in a new process.
"""

from __future__ import annotations

from types import CodeType
from typing import Any

_TABLE_ITEMS = 1000
_CONTAINERS = (list, tuple, set, frozenset, dict, bytearray, bytes, str)


class Module:
    def __init__(self, code: CodeType) -> None:
        self._code = code
        self._globals: dict[str, Any] = {}
        self._made: dict[str, str | int] = {}
        self._has_state = False

    def globals(self) -> dict[str, Any]:
        if self._globals and not self._has_state:
            now = self._summary()
            # A small value that has become a table was filled on first use.
            self._made.update(
                {
                    name: size
                    for name, size in now.items()
                    if type(size) is int and type(self._made.get(name)) is not int
                }
            )
            self._has_state = now != self._made or int not in map(type, now.values())
        if self._has_state or not self._globals:
            self._globals.clear()  # its functions refer back to it, so it would wait for the collector
            namespace: dict[str, Any] = {"__name__": "format"}
            exec(self._code, namespace)
            self._globals = namespace
            self._made = {} if self._has_state else self._summary()
        return self._globals

    def _summary(self) -> dict[str, str | int]:
        """A table's length, and any other value's text."""
        return {
            name: len(value) if isinstance(value, _CONTAINERS) and len(value) > _TABLE_ITEMS else repr(value)
            for name, value in self._globals.items()
            if name != "__builtins__"
        }
