"""Requests that are stored from before their acknowledgement until they are answered."""

import logging
from typing import Any, Literal

from pydantic import BaseModel

from engine.errors import DISK_FAULT, Refusal, if_stored
from engine.request import Request
from storage import Documents, WriteError

log = logging.getLogger(__name__)


class Ticket(BaseModel):
    """It is stored, so a change needs a new `version`."""

    version: Literal[1] = 1
    id: str  # its job's too
    user: str
    received_at: float
    message: dict[str, Any]  # these two are the chat's business
    address: dict[str, Any]
    is_private: bool
    request: Request | None = None  # once it is whole, and no longer depends on earlier messages or downloads
    crashes: int = 0  # how often it was taken up again without coming to an end


class Inbox:
    def __init__(self, stored: Documents) -> None:
        self._stored = stored
        self._held: set[str] = set()  # those that this process is at work on

    async def open(self, ticket: Ticket) -> bool:
        """Return False if there is one with its id already."""
        if ticket.id in self._held:
            return False
        self._held.add(ticket.id)
        try:
            is_new = await self._stored.add(ticket.id, ticket.model_dump_json())
        except WriteError as error:
            self.let_go(ticket)
            log.error("A request could not be stored: %s", error)
            raise Refusal(DISK_FAULT) from None
        if not is_new:
            self.let_go(ticket)
        return is_new

    async def save(self, ticket: Ticket) -> None:
        """It does not bring back one that is closed."""
        with if_stored("a request's progress"):
            await self._stored.update(ticket.id, ticket.model_dump_json())

    async def close(self, ticket: Ticket) -> None:
        """If that cannot be stored, this process at least does not answer it twice."""
        with if_stored("a request's end"):
            await self._stored.delete(ticket.id)
            self.let_go(ticket)

    def let_go(self, ticket: Ticket) -> None:
        """Leave it to be taken up again."""
        self._held.discard(ticket.id)

    async def unheld(self) -> list[str]:
        return [key for key in await self._stored.keys() if key not in self._held]

    async def take(self, key: str, platform: str) -> Ticket | None:
        """Hold it, if it is still open and is from that platform."""
        stored = await self._stored.get(key)
        ticket = Ticket.model_validate_json(stored) if stored else None
        if not ticket or key in self._held or not ticket.user.startswith(f"{platform}:"):
            return None
        self._held.add(key)
        return ticket

    async def forget(self, user: str) -> None:
        for key in await self._stored.keys():
            if (stored := await self._stored.get(key)) and Ticket.model_validate_json(stored).user == user:
                await self._stored.delete(key)
