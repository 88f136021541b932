"""Run every platform that has a token, over one engine."""

import asyncio
import logging
import signal
from contextlib import AsyncExitStack

from bot import discord_bot, telegram_bot
from bot.conversation import Conversation
from engine import Engine, Refusal, Settings
from engine.concurrency import stop

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    """Return on SIGINT or SIGTERM."""
    tokens = ((discord_bot, settings.discord_token), (telegram_bot, settings.telegram_token))
    platforms = [platform for platform, token in tokens if token]
    if not platforms:
        raise Refusal("There is no token. Set STRESSBOT_DISCORD_TOKEN or STRESSBOT_TELEGRAM_TOKEN in .env.")
    # Strangers' code gets the stronger sandbox, unless the operator names the other.
    if settings.sandbox == "auto":
        settings = settings.model_copy(update={"sandbox": "docker"})

    async with Engine(settings) as engine, AsyncExitStack() as connections:
        try:
            backend = await engine.sandbox(log.info)
        except Refusal as refusal:
            other = "\nTo serve without Docker, set STRESSBOT_SANDBOX=bubblewrap." * (settings.sandbox == "docker")
            raise Refusal(f"{refusal}{other}") from None
        log.info("Sandbox: %s", backend.name)
        if not settings.has_model:
            log.warning("No model is set up, so only links with a kit will work. Set GEMINI_API_KEY.")
        await engine.recover()
        conversation = Conversation(engine)
        ends = [await connections.enter_async_context(each.connected(settings, conversation)) for each in platforms]
        connections.push_async_callback(conversation.close)
        connections.push_async_callback(stop, asyncio.create_task(engine.preparations.run()))

        loop = asyncio.get_running_loop()
        asked_to_stop = loop.create_future()
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, asked_to_stop.cancel)
        done, _ = await asyncio.wait([asked_to_stop, *ends], return_when=asyncio.FIRST_COMPLETED)
        if not asked_to_stop.done():
            raise Refusal(f"The connection was lost for good: {done.pop().exception()}")
        log.info("Stopping")
