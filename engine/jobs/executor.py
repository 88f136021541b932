"""The part of a job that needs only boxes, as data, so that it can be done here or on another machine."""

import asyncio
import logging
import math
import time
from abc import abstractmethod
from collections.abc import Awaitable, Callable
from enum import StrEnum
from typing import ClassVar, Generic, Protocol, TypeVar

from pydantic import BaseModel

from engine.common.concurrency import Report
from engine.common.errors import Refusal
from engine.core.kit import Kit
from sandbox import Backend, EngineDown, SandboxError, SandboxUnavailable

log = logging.getLogger(__name__)

R = TypeVar("R", bound=BaseModel)

_REVIVAL_SECONDS = 60  # for a Docker engine to come back


class Need(StrEnum):
    """What an order can ask for on its way, from the side that has the model and the database."""

    KIT = "kit"
    THIRD_REFERENCE = "third"
    TARGETED_INPUTS = "targeted"


Desk = Callable[[Need], Awaitable[Kit | None]]


async def no_desk(_: Need) -> None:
    return None


class Order(BaseModel, Generic[R]):
    product: ClassVar[type[BaseModel]]

    @abstractmethod
    async def perform(self, backend: Backend, desk: Desk, report: Report) -> R:
        """It may be run again from its start."""


class Labour(Protocol):
    async def prepare(self, report: Report) -> None:
        """Do what may take long the first time, and is no part of a job's own time. Raises Refusal."""

    async def run(self, order: Order[R], report: Report, desk: Desk = no_desk) -> R: ...

    async def close(self) -> None: ...


class LocalLabour:
    def __init__(self, backend: Callable[[Report], Awaitable[Backend]]) -> None:
        self._backend = backend
        self._has_worked = False

    async def prepare(self, report: Report) -> None:
        await self._patiently(report)

    async def run(self, order: Order[R], report: Report, desk: Desk = no_desk) -> R:
        """A broken box gets one more try. An engine that is stopping still answers for a moment, and costs none."""
        give_up_at, has_broken = math.inf, False
        while True:
            try:
                return await order.perform(await self._patiently(report), desk, report)
            except EngineDown:
                give_up_at = min(give_up_at, time.monotonic() + _REVIVAL_SECONDS)
                if time.monotonic() >= give_up_at:
                    raise
            except SandboxError as error:
                if has_broken or isinstance(error, SandboxUnavailable):  # such as a missing compiler
                    raise
                has_broken = True
                log.warning("The sandbox failed, so the work starts again: %s", error)
            await asyncio.sleep(1)

    async def _patiently(self, report: Report) -> Backend:
        for _ in range(_REVIVAL_SECONDS * self._has_worked):
            try:
                return await self._backend(report)
            except (Refusal, SandboxUnavailable):
                report("Waiting for the sandbox to come back")
                await asyncio.sleep(1)
        backend = await self._backend(report)
        self._has_worked = True
        return backend

    async def close(self) -> None:
        pass
