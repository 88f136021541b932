"""The commands of a running bot's operator: `serve`, `worker` and `backup`."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import fail
from engine import Refusal, Settings, operations
from engine.common.logs import start_logging

operating = typer.Typer()


def _until_stopped(work: Callable[[Settings, asyncio.Event, asyncio.Event], Awaitable[None]]) -> None:
    """The work gets two events: for the first SIGINT or SIGTERM, and for the second."""

    async def run(settings: Settings) -> None:
        first, second = asyncio.Event(), asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, lambda: (second if first.is_set() else first).set())
        await work(settings, first, second)

    try:
        settings = Settings.load()
        start_logging(settings.secrets)
        asyncio.run(run(settings))
    except Refusal as refusal:
        fail(str(refusal))


@operating.command()
def serve() -> None:
    """Run the bot on each platform that has a token."""
    from bot.serve import serve  # the platforms' libraries are slow to import

    _until_stopped(serve)


@operating.command()
def worker() -> None:
    """Take jobs from Temporal and run them in this host's sandbox. Needs no token, key or database."""
    _until_stopped(lambda settings, asked_to_stop, _: operations.run_worker(settings, asked_to_stop))


@operating.command()
def backup(
    target: Annotated[Path, typer.Argument(help="A new file, or a folder to make a dated one in.")] = Path(),
) -> None:
    """Copy the database, also while the bot runs."""
    if target.is_dir():
        target /= f"stressbot-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite"
    try:
        version = operations.backup(Settings.load(), target)
    except Refusal as refusal:
        fail(str(refusal))
    typer.echo(f"{target}: database version {version}, {target.stat().st_size / 1e6:.1f} MB")
