"""What a platform hands to the conversation."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from bot.pieces import Upload
from bot.reply import Reply


@dataclass(frozen=True)
class Message:
    user: str  # unique across platforms
    chat: str
    text: str = ""
    uploads: Sequence[Upload] = ()
    language: str | None = None
    quoted: "Message | None" = None  # the message that this one replies to; it supplies what this one lacks
    group: str | None = None  # the server or group, unique across platforms; None in a private chat
    belongs_to: Callable[[str], Awaitable[bool]] | None = None  # whether the sender is in that server or group

    @property
    def scope(self) -> str:
        return self.group or self.user


class Thread(Protocol):
    """The one message with which the bot answers."""

    progress_seconds: float  # between edits, to stay inside the platform's rate limits
    follow_up: str  # how a missing piece is sent here; completes "Send it …"

    async def show(self, reply: Reply) -> None:
        """Send the message, or edit it if it has been sent."""

    async def finish(self, reply: Reply) -> None:
        """The same, with the reply's files, and by another way if the message is gone."""
