"""Time generating, reading and comparing one large input, as a job does them."""

import asyncio
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

from engine import Engine, Settings
from engine.judge.tokens import same_tokens
from engine.judge.tools.format_client import FormatClient

_REPEATS = 3


def measure_scaling(format_source: str) -> dict[str, float]:
    # In another process: a child's peak memory starts from its parent's, which would spoil later figures.
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_measure, format_source).result()


def _measure(format_source: str) -> dict[str, float]:
    return asyncio.run(_timed_steps(format_source))


async def _timed_steps(format_source: str) -> dict[str, float]:
    laps: list[list[float]] = []
    async with Engine(Settings()) as engine, (await engine.sandbox()).open_box() as box:
        form = await FormatClient.load(box, format_source, "benchmark")
        for seed in range(_REPEATS):
            marks = [time.monotonic()]
            [text] = (await form.generate("maximum", seed, 0, 1)).texts
            marks.append(time.monotonic())
            [checked] = await form.validate([text])
            marks.append(time.monotonic())
            if checked.fault or not same_tokens(text + " ", text):
                raise AssertionError("a drawn input must be valid and equal to itself")
            laps.append([*marks, time.monotonic()])
    steps = enumerate(("generate", "read", "compare"))
    return {name: statistics.median(lap[at + 1] - lap[at] for lap in laps) for at, name in steps}
