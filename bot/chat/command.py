"""What the conversation needs to know about a command or a button."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto

from bot.chat.messages import Message, Turn
from bot.chat.reply import Reply


class Audience(Enum):
    CHAT = auto()
    DISCREET = auto()  # the sender alone, where the platform can do that in place
    SENDER = auto()  # the sender alone, in a private chat if need be


async def anyone(_: Message) -> Audience:
    return Audience.CHAT


async def discreetly(_: Message) -> Audience:
    return Audience.DISCREET


async def privately(_: Message) -> Audience:
    return Audience.SENDER


@dataclass(frozen=True)
class Command:
    run: Callable[[Turn], Awaitable[Reply | None]]  # None if it has sent its answer itself
    # It runs before the first word, for which Discord allows three seconds. A Refusal is for the sender alone.
    admit: Callable[[Message], Awaitable[Audience]] = anyone
    slow: bool = False  # it is acknowledged first
    in_any_channel: bool = False
    for_strangers: bool = False  # even those whom the operator has not listed
    resumes: bool = False  # to run it again from its message, after a restart, does no harm
    helps: bool = False  # with solving, so it is paused for the members of a live round
