"""The conversation, written once for every platform: let a message in, find its command, and answer."""

import asyncio
import logging
from functools import partial

from bot.access import Access
from bot.asking import Asking
from bot.buttons import JobButtons
from bot.commands import Audience, Command, discreetly
from bot.drafts import Drafts
from bot.group_settings import SettingsDesk
from bot.introduction import introduction
from bot.messages import Message, Thread, Turn
from bot.moderation import Moderation
from bot.outbox import Outbox
from bot.personal import Personal
from bot.progress import RECEIVED
from bot.reply import Reply, notice
from bot.rounds import Practice
from bot.stressing import Stressing
from engine import Engine, Refusal
from engine.concurrency import stop

log = logging.getLogger(__name__)


class Conversation:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._access = engine, Access(engine)
        drafts, stressing = Drafts(), Stressing(engine)
        self._asking, personal = Asking(engine, drafts, stressing), Personal(engine, drafts, stressing)
        self._help = Command(self._introduce, discreetly, in_any_channel=True)
        self._commands = {"start": self._help, "help": self._help} | self._asking.commands | personal.commands
        self._commands |= Moderation(engine).commands | SettingsDesk(engine).commands
        self._buttons = self._asking.buttons | personal.buttons | JobButtons(engine, stressing).buttons
        self._practice = Practice(engine)
        self._commands |= self._practice.commands
        self._buttons |= self._practice.buttons
        self._background: list[asyncio.Task[None]] = []
        self._answering: set[asyncio.Task[object]] = set()

    def open(self, outbox: Outbox) -> None:
        """Start what the bot does unasked on one platform. Call it once that platform is connected."""
        if not self._background:
            self._background.append(asyncio.create_task(self._engine.rounds.run()))
        self._background.append(asyncio.create_task(self._practice.announce(outbox)))

    async def is_result(self, message: str, user: str) -> bool:
        """Whether that message of the bot's is about a job of this user's."""
        past = await self._engine.history.behind(message)
        return past is not None and past.user == user

    async def receive(self, message: Message, thread: Thread) -> None:
        """Answer it, unless it is not meant for the bot."""
        task = asyncio.current_task()
        assert task
        self._answering.add(task)
        try:
            if command := await self._command(message):
                await self._answer(message, thread, command)
        finally:
            self._answering.discard(task)

    async def close(self) -> None:
        """End all jobs, and give their last messages a moment to go out."""
        await stop(*self._background)
        await self._engine.stop_jobs()
        if self._answering:
            await asyncio.wait(self._answering, timeout=10)

    async def _command(self, message: Message) -> Command | None:
        if await self._practice.is_submission(message):
            return self._commands["submit"]
        command = (self._buttons if message.pressed else self._commands).get(message.command)
        if command and (message.command or await self._asking.concerns(message)):
            return command
        return None if message.group else self._help

    async def _answer(self, message: Message, thread: Thread, command: Command) -> None:
        try:
            await self._access.check_group(message, command)
            if command.helps:
                await self._engine.rounds.embargo.require_free(message.user)
            if (audience := await command.admit(message)) is not Audience.CHAT:
                await thread.hide(insist=audience is Audience.SENDER)
        except Refusal as refusal:
            await thread.aside(str(refusal))
            return
        acknowledge = partial(thread.show, notice(RECEIVED))
        if command.slow:
            await acknowledge()
        try:
            group = await self._access.group_of(message, command, acknowledge)
            reply = await command.run(Turn(message, thread, group, await self._engine.groups.settings(group)))
        except Refusal as refusal:
            reply = notice(str(refusal))
        except Exception:
            log.exception("A message from %s could not be answered", message.user)
            reply = notice("Something went wrong on our side. Try again, or tell the operator.")
        if reply:
            await thread.finish(reply)

    async def _introduce(self, turn: Turn) -> Reply:
        return introduction(turn.message.platform, self._engine.settings)
