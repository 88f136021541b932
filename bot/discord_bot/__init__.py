"""Discord: its events in, its markup out."""

from bot.discord_bot.connection import DiscordBot, connected
from bot.discord_bot.markup import render

__all__ = ["DiscordBot", "connected", "render"]
