"""Messages that the bot sends unasked."""

from typing import Protocol

from bot.reply import Reply


class Undeliverable(Exception):
    """The chat is gone or closed to the bot, so trying again is useless. Other errors may pass."""


class Outbox(Protocol):
    """Chats, channels, users and messages are named as in a `Message`."""

    platform: str

    async def post(self, chat: str, channel: str, reply: Reply) -> list[str]:
        """Return the names of the messages that it took."""

    async def tell(self, user: str, reply: Reply) -> list[str]:
        """The same, in their private chat."""

    async def display(self, chat: str, channel: str, reply: Reply, over: str | None) -> str:
        """Show a reply with its picture as one message: in the place of `over`, or anew if that is gone."""


def number_in(name: str) -> int:
    """The platform's own id for a chat, user or message."""
    return int(name.rpartition(":")[2])
