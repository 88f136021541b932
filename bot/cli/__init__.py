"""The `stressbot` command, with one module for each group of its commands."""

from bot.cli.solutions import app

__all__ = ["app"]
