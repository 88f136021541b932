"""The shrinker ends at the exact known minimum."""

import random
from importlib.resources import files
from itertools import pairwise

import pytest

from engine import Program
from engine.format.reader import Format
from engine.format.tape import size_of
from engine.format.validator import Validator
from engine.stress.shrinker import Shrinker
from tests.helpers import READ_LIST, SUM_FORMAT, check, kit
from tests.shrink_cases import CASES

pytestmark = [pytest.mark.usefixtures("quick_backend"), pytest.mark.full_effort]

# Shrinking is not what is timed here, so a slow machine must not meet the deadline.
PATIENT = {"shrink_seconds": 120}


def black_box(format):
    """A validator program that the engine cannot look into."""
    package = {f"fmt/{file.name}": file.read_text() for file in files("engine.format").iterdir() if file.is_file()}
    source = f"""
import sys
from fmt.validator import Validator
from fmt.reader import Format
cursor = Validator(sys.stdin.read())
Format({format!r}).run(cursor)
sys.exit(42 if cursor.at_end() else 43)
"""
    return Program(name="validator.py", language="python", source=source, headers=package)


def assert_minimal(result, case):
    assert (result.outcome, result.input) == ("counterexample", case.minimum)
    assert "No single edit makes it smaller." in result.message


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
async def test_from_a_large_input(case):
    result = await check(case.solution, kit(case.format, "print(0)"), input=case.start, settings=PATIENT)
    assert_minimal(result, case)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
async def test_from_a_search(case):
    assert_minimal(await check(case.solution, kit(case.format, "print(0)"), seconds=60, settings=PATIENT), case)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
async def test_with_only_a_validator(case):
    given = kit(None, "print(0)", validator=black_box(case.format))
    assert_minimal(await check(case.solution, given, input=case.start, settings=PATIENT), case)


async def test_a_failure_that_needs_a_long_list_ends_at_the_exact_length():
    case = CASES["array too short"]._replace(bug="len(a) > 20_005", minimum="20006\n" + " ".join("1" * 20_006) + "\n")
    assert_minimal(await check(case.solution, kit(case.format, "print(0)"), seconds=60, settings=PATIENT), case)


@pytest.mark.parametrize("seed", range(4))
async def test_each_step_is_valid_and_smaller_and_fails_the_same_way(monkeypatch, seed):
    steps = []
    original = Shrinker._try

    async def recording(self, *arguments):
        adopted = await original(self, *arguments)
        if adopted:
            steps.append(adopted)
        return adopted

    monkeypatch.setattr(Shrinker, "_try", recording)
    rng = random.Random(seed)
    start = "40\n" + " ".join(str(rng.randint(-(10**9), 10**9)) for _ in range(40))
    # Shorter inputs crash, which is another bug and must not be slipped into.
    solution = READ_LIST + "assert n > 2\nprint(sum(map(abs, a)))"
    result = await check(solution, kit(), input=start, settings=PATIENT)

    assert (result.verdict, result.input) == ("WA", "3\n0 0 -1\n")
    tapes = [Format(SUM_FORMAT).run(Validator(text)) for text in [start, *steps]]
    assert all(size_of(later) < size_of(earlier) for earlier, later in pairwise(tapes))
    assert all(len(values := tape[2].values) > 2 and min(values) < 0 for tape in tapes)
