"""The settings that bound a job by counts instead of seconds."""

import asyncio
import io
import json
import zipfile

import pytest

from tests.fakes.boxes import exited, stand_in
from tests.helpers import ABS_SUM, SUM, SUM_STATEMENT, check, kit, reply_a, reply_b

pytestmark = pytest.mark.usefixtures("fake_boxes")

HOUR = 3600


def counts(result):
    return json.loads(zipfile.ZipFile(io.BytesIO(result.evidence)).read("evidence.json"))["counts"]


def adder(seen, delay=0):
    """A right program that notes its inputs."""

    async def add(run):
        seen.append(run.input)
        await asyncio.sleep(delay)
        return str(sum(map(int, run.input.split()[1:])))

    return stand_in(f"adder = {id(seen)}", add)


@pytest.mark.parametrize("most", [1, 30, 200])
async def test_a_search_ends_at_its_count(most):
    result = await check(SUM, kit(), seconds=HOUR, settings={"search_tests": most})
    assert (result.outcome, result.tests_run) == ("none_found", most)


async def test_every_stage_has_its_turn_within_a_small_count():
    result = await check(SUM, kit(), SUM_STATEMENT, seconds=HOUR, settings={"search_tests": 20})
    stages = {"samples", "exhaustive", "tiny", "small", "extreme", "medium", "maximum"}
    assert counts(result)["tests_by_stage"].keys() == stages


async def test_a_slow_solution_meets_the_same_inputs_as_a_quick_one():
    quick, slow = [], []
    for solution in (adder(quick), adder(slow, delay=0.003)):
        await check(solution, kit(), seconds=HOUR, settings={"search_tests": 150})
    assert quick == slow and len(set(quick)) == 150


async def test_inputs_that_no_reference_answers_count_too():
    given = kit(ref=stand_in("gives_up = True", lambda _: exited(3)))
    seen = []
    result = await check(adder(seen), given, seconds=HOUR, settings={"search_tests": 30})
    assert (result.outcome, len(seen)) == ("error", 30)


async def test_the_seconds_still_end_a_search_that_has_a_count():
    result = await check(SUM, kit(), seconds=0.001, settings={"search_tests": 10**9})
    assert result.outcome == "none_found" and 0 < result.tests_run < 10**9


async def test_the_shrinker_tries_as_many_smaller_inputs_as_it_may():
    solution = stand_in("needle = 1", lambda run: str(sum(map(int, run.input.split()[1:])) + (run.input[:2] == "4\n")))
    few, many = [await check(solution, kit(), input="4\n0 0 0 0", settings={"shrink_tries": n}) for n in (3, 60)]
    assert few.input == many.input == "4\n0 0 0 0\n"
    assert counts(few)["shrink_tests"] < counts(many)["shrink_tests"]


async def test_an_audition_tries_as_many_inputs_as_it_may(models, tmp_path):
    few, many = [], []
    for seen, most in ((few, 30), (many, 120)):
        models.play(reply_a(), reply_b(adder(seen)))
        settings = {"audition_inputs": most, "data_dir": tmp_path / str(most)}
        assert (await check(ABS_SUM, statement=SUM_STATEMENT, settings=settings)).input == "1\n-1\n"
    assert len(set(few)) < len(set(many))
