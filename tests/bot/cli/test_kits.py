"""The `stressbot kit` commands."""

import asyncio

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.fakes.boxes import own
from tests.helpers import ABS_SUM, SUM, SUM_STATEMENT, reply_a, reply_b

pytestmark = pytest.mark.usefixtures("fake_boxes")


async def stressbot(*arguments):
    done = await asyncio.to_thread(CliRunner().invoke, app, arguments, catch_exceptions=False)
    return done.exit_code, done.stdout, done.stderr


async def test_with_no_key_the_requests_are_printed_and_the_answers_imported(tmp_path):
    files = {"total.txt": SUM_STATEMENT, "a.md": f"```json\n{reply_a()}\n```", "wrong.py": ABS_SUM}
    for name, text in (files | {"b.txt": reply_b(own("print(0)")), "b2.txt": reply_b()}).items():
        (tmp_path / name).write_text(text)
    code, stdout, _ = await stressbot("kit", "prompt", "total.txt")
    assert code == 0 and stdout.count("Print the sum of n integers") == 2

    code, stdout, stderr = await stressbot("kit", "import", "total.txt", "b.txt", "a.md")
    assert code == 2 and "does not reproduce sample 1" in stderr and "You answered this request before" in stdout
    assert (await stressbot("kit", "import", "total.txt", "b2.txt", "a.md"))[0] == 0
    assert (await stressbot("check", "wrong.py", "--problem", "total.txt"))[0] == 1
    assert (await stressbot("kit", "view", "total.txt", "--to", "kit"))[0] == 0
    assert (tmp_path / "kit" / "kit2-B" / "reference.py").read_text() == SUM
    await stressbot("kit", "drop", "total.txt")
    assert "No model is set up" in (await stressbot("check", "wrong.py", "--problem", "total.txt"))[2]


async def test_the_command_shows_the_cost_and_spends_nothing_unasked(models, tmp_path):
    models.play(reply_a(), reply_b())
    (tmp_path / "total.txt").write_text(SUM_STATEMENT)
    _, stdout, _ = await stressbot("kit", "prepare", "total.txt")
    assert "1 kit will cost 2 to 4 model requests" in stdout and not models.asked
    assert "Wrote 1 kit" in (await stressbot("kit", "prepare", "total.txt", "--yes"))[1]
