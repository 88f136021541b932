"""Run a kit's generator programs."""

from engine.common.errors import KitFault
from engine.judge.diagnosis import describe_ending
from engine.judge.tools.loaded_kit import LoadedKit
from engine.judge.tools.loaded_part import Tool
from sandbox import MAX_RUN_MEMORY_MB, Call, Limits


async def generate(
    kit: LoadedKit, generator: Tool, seed: int, start: int, count: int, seconds: float = 2
) -> tuple[list[str], int]:
    """Return valid inputs, shortest first, and how many of the `count` seeds there was time for.

    Raises KitFault if a trusted generator's first seeds give no valid input. A model's may miss now and then.
    """
    # Below 2^31, for generators that read their seed into an int.
    seeds = [(seed * 1_000_003 + number + 1) % (1 << 31) for number in range(start, start + count)]
    limits = Limits(10 if generator.trusted else seconds, MAX_RUN_MEMORY_MB)
    calls = [Call(args=(str(each),)) for each in seeds]
    runs = await generator.box.run_batch(generator.executable, calls, limits, seconds=0.5)
    texts = [run.stdout.decode(errors="replace") for run in runs if run.ok and run.stdout.strip()]
    results = await kit.screen(texts)
    valid = [result.text for result in results if result.text is not None]
    if start == 0 and not valid and generator.trusted:
        if results:
            fault = f"printed an invalid input ({results[0].fault})"
        else:
            fault = "printed nothing" if runs[0].ok else describe_ending(runs[0])
        raise KitFault(generator.part.name, f"With seed {seeds[0]}, {generator.label} {fault}.")
    return sorted(valid, key=len), len(runs)
