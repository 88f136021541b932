"""Telegram: its events in, its markup out."""

import asyncio
from contextlib import AbstractAsyncContextManager
from typing import Any

from bot.conversation import Conversation
from bot.telegram_bot.connection import polling
from bot.telegram_bot.markup import render
from engine import Settings

__all__ = ["connected", "render"]

TOKEN_SECONDS = 60  # between checks that the token still holds


def connected(settings: Settings, conversation: Conversation) -> AbstractAsyncContextManager["asyncio.Future[Any]"]:
    """Run the bot while the block runs. The future ends only if the token is revoked."""
    return polling(settings, conversation, TOKEN_SECONDS)
