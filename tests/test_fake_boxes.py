"""The fake boxes stand for real ones, and run nothing that they are sent."""

import pytest

from engine import Engine, Settings
from tests.fakes.boxes import TIME_OUT, FakeBackend, own, stand_in
from tests.helpers import ABS_SUM, READ_LIST, SUM, check, kit, result_of

SAME = {"outcome", "verdict", "headline", "input", "expected", "actual", "detail", "line", "difference"}


@pytest.mark.parametrize(
    "solution", [ABS_SUM, own(READ_LIST + "print(sum(a) * a[0] // a[0])"), "print("], ids=["wrong", "crash", "syntax"]
)
async def test_a_job_ends_as_it_does_in_real_boxes(engine, solution):
    real = await result_of(engine, solution, given=kit())
    async with Engine(Settings(), backend=FakeBackend()) as faked:
        fake = await result_of(faked, solution, given=kit())
    assert real.outcome != "error" and fake.model_dump(include=SAME) == real.model_dump(include=SAME)


async def test_a_stand_in_can_end_in_any_way(fake_boxes):
    result = await check(stand_in("while 'slow': pass", lambda _: TIME_OUT), kit())
    assert (result.verdict, result.input) == ("TLE", "1\n0\n")


@pytest.mark.parametrize("role", ["solution", "format"])
async def test_a_text_that_no_test_has_defined_is_not_run(fake_boxes, tmp_path, role):
    stranger = "open('ran', 'w').close()"
    result = await (check(stranger, kit()) if role == "solution" else check(SUM, kit(stranger)))
    assert result.outcome == "error" and not (tmp_path / "ran").exists()
    assert stranger in fake_boxes.mistakes[0]
    fake_boxes.mistakes.clear()
