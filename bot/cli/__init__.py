"""The `stressbot` command, with one module for each group of its commands. `main.py` puts them together."""

from bot.cli.main import app

__all__ = ["app"]
