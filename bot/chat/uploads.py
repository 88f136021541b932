"""A file that came with a message. It is downloaded only when it is read."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from bot.chat.roles import Role, Source
from engine.common.texts import MAX_PAGE_BYTES, MAX_SOURCE_BYTES, check_size, decode

PASTED = "pasted:"


@dataclass(frozen=True)
class Upload:
    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]
    role: Role | None = None  # what it was sent as, whatever its name
    origin: str = ""  # from which the platform can fetch it again

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    async def text(self) -> str:
        check_size(self.name, self.size, MAX_PAGE_BYTES)
        return decode(self.name, await self.read(), MAX_PAGE_BYTES)

    async def source(self) -> Source:
        check_size(self.name, self.size, MAX_SOURCE_BYTES)
        return Source(self.name, await self.read(), self.role)


def pasted(name: str, text: str, role: Role) -> Upload:
    async def read() -> bytes:
        return text.encode()

    return Upload(name, len(text), read, role, PASTED + text)
