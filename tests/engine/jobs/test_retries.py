"""A user's earlier failures, and their own programs."""

import pytest

from engine import Engine, Part, Settings
from tests.fakes.boxes import stand_in, with_undefined_behaviour
from tests.helpers import (
    ABS_SUM,
    SUM,
    SUM_GENERATOR,
    SUM_STATEMENT,
    kit,
    on_list,
    program,
    result_of,
    summed,
)

pytestmark = pytest.mark.usefixtures("fake_boxes")


async def test_undefined_behaviour_counts_as_fixed_only_by_the_checked_build():
    sources = [with_undefined_behaviour(text, summed) for text in ("// past the end", "// past the end again")]
    sources.append(stand_in("// within bounds", summed))
    async with Engine(Settings()) as engine:
        options = {"given": kit(), "statement": SUM_STATEMENT}
        results = [await result_of(engine, program(source, "a.cpp"), "ann", **options) for source in sources]
    assert [(result.verdict, result.progress) for result in results] == [
        ("UB", ""),
        ("UB", "Fixes 0 of 1 earlier failures; still failing:"),
        (None, "Fixes 1 of 1 earlier failures."),
    ]


async def test_a_students_brute_force_accuses_nobody_in_a_replay_or_on_a_sample(engine):
    own = Part(references=[program(ABS_SUM, "brute.py")], generators=[program(SUM_GENERATOR, "gen.py")])
    differ = await result_of(engine, SUM, "ann", statement=SUM_STATEMENT, own=own)
    replayed = await (await engine.replay(differ.evidence)).result()
    assert (replayed.outcome, replayed.headline) == ("unconfirmed", "Reproduced. Your two programs differ")

    on_sample = await result_of(engine, on_list("print(-1)"), "ann", statement=SUM_STATEMENT, own=own)
    assert on_sample.outcome == "unconfirmed" and not on_sample.progress
