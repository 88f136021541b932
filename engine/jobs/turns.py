"""Share a few workers among users by turns, so that many jobs of one do not starve another's."""

import asyncio
import itertools
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class _Claim(Generic[T]):
    user: str
    item: T
    granted: asyncio.Event = field(default_factory=asyncio.Event)
    place: int = 0


class Turns(Generic[T]):
    """The next worker goes to the user with the fewest running, and of those, to the one who has waited longest."""

    def __init__(self, workers: int, tell_place: Callable[[T, int], None]) -> None:
        self._workers, self._tell_place = workers, tell_place
        self._waiting: list[_Claim[T]] = []
        self._running: Counter[str] = Counter()
        self._since: dict[str, int] = {}  # when each user with work here arrived or was last served
        self._ticks = itertools.count()
        self._idle = asyncio.Event()
        self._idle.set()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def running(self) -> int:
        return self._running.total()

    @asynccontextmanager
    async def take(self, user: str, item: T) -> AsyncIterator[None]:
        claim = _Claim(user, item)
        self._since.setdefault(user, next(self._ticks))
        self._waiting.append(claim)
        self._grant()
        try:
            await claim.granted.wait()
            yield
        finally:
            if claim.granted.is_set():
                self._running -= Counter([user])
                self._since[user] = next(self._ticks)
            else:
                self._waiting.remove(claim)
            if not self._running[user] and all(each.user != user for each in self._waiting):
                del self._since[user]
            self._grant()

    def halt(self) -> None:
        self._workers = 0

    async def drain(self) -> None:
        self.halt()
        await self._idle.wait()

    def _grant(self) -> None:
        while self._waiting and self.running < self._workers:
            claim = self._in_order()[0]
            self._waiting.remove(claim)
            self._running[claim.user] += 1
            claim.granted.set()
        for place, claim in enumerate(self._in_order(), 1):
            if claim.place != place:
                claim.place = place
                self._tell_place(claim.item, place)
        (self._idle.clear if self.running else self._idle.set)()

    def _in_order(self) -> list[_Claim[T]]:
        ahead, keys = self._running.copy(), {}
        for claim in self._waiting:
            keys[claim] = ahead[claim.user], self._since[claim.user]
            ahead[claim.user] += 1
        return sorted(self._waiting, key=keys.__getitem__)
