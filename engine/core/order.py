"""The part of a job that needs only boxes, as data, so that it can be done here or on another machine."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from enum import StrEnum
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel

from engine.common.concurrency import Report
from engine.core.kit import Kit
from sandbox import Backend

R = TypeVar("R", bound=BaseModel)


class Need(StrEnum):
    """What an order can ask for on its way, from the side that has the model and the database."""

    KIT = "kit"
    THIRD_REFERENCE = "third"
    TARGETED_INPUTS = "targeted"


GetBackend = Callable[[Report], Awaitable[Backend]]  # ready to start boxes; raises Refusal
Supplier = Callable[[Need], Awaitable[Kit | None]]


async def supply_nothing(_: Need) -> None:
    return None


class Order(BaseModel, Generic[R]):
    kind: ClassVar[str]  # its name in Temporal's payloads, which must not change
    product: ClassVar[type[BaseModel]]

    @abstractmethod
    async def perform(self, backend: Backend, supply: Supplier, report: Report) -> R:
        """It may be run again from its start."""
