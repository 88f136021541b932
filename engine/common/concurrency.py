import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")

Report = Callable[[str], None]


def silently(_: str) -> None:
    """A Report that nobody reads."""


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but the first failure cancels the rest and waits for them."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        await stop(*tasks)
        raise


async def both(first: Awaitable[T], second: Awaitable[U]) -> tuple[T, U]:
    pair: list[Awaitable[Any]] = [first, second]
    one, other = await together(pair)
    return one, other


async def stop(*tasks: "asyncio.Future[Any]") -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


class Signal:
    """Wakes all who wait. Take `next` before looking at the state, so that no change is missed."""

    def __init__(self) -> None:
        self.next = asyncio.Event()

    def fire(self) -> None:
        self.next.set()
        self.next = asyncio.Event()


async def wait_for(event: asyncio.Event, seconds: float | None) -> None:
    """Return when it is set or the time is up."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


@dataclass
class _Flight(Generic[T]):
    task: "asyncio.Task[T]"
    listeners: list[Report] = field(default_factory=list)


class SharedWork(Generic[T]):
    """Callers with the same key share one run and its progress. It is cancelled when the last one leaves."""

    def __init__(self) -> None:
        self._flights: dict[str, _Flight[T]] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._flights

    async def join(self, key: str, work: Callable[[Report], Coroutine[Any, Any, T]], report: Report) -> T:
        if key not in self._flights:
            listeners: list[Report] = []

            def broadcast(text: str) -> None:
                for listener in listeners:
                    listener(text)

            self._flights[key] = _Flight(asyncio.create_task(work(broadcast)), listeners)
        flight = self._flights[key]
        flight.listeners.append(report)
        try:
            return await asyncio.shield(flight.task)
        finally:
            flight.listeners.remove(report)
            if not flight.listeners:
                del self._flights[key]
                await stop(flight.task)
