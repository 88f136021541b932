import asyncio
import io
import json
import os
import sys
import tempfile
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from textwrap import dedent

import docker
import pytest
from PIL import Image

from engine import Engine, Part, ProblemSource, Program, Request, Settings
from sandbox.backends.docker import LABEL
from tests.fakes.boxes import own

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
COMMAND = Path(sys.executable).with_name("stressbot")

SUM_FORMAT = own("def read(r):\n    n = r.int(1, 1000); r.eol()\n    r.ints(n, -10**9, 10**9); r.eol()\n")
SUM_GENERATOR = own("import random, sys\nrandom.seed(sys.argv[1])\nprint(2)\nprint(*random.sample(range(-9, 9), 2))\n")
READ_LIST = "n = int(input()); a = list(map(int, input().split()))\n"
SUM = own(READ_LIST + "print(sum(a))\n")
ABS_SUM = own(READ_LIST + "print(abs(sum(a)))\n")
SUM_STATEMENT = """\
Total
time limit per test: 1 second

Print the sum of n integers (1 ≤ n ≤ 1000, |a_i| ≤ 10^9). The first line has n, the second the integers.

Example
Input
3
1 2 3
Output
6
"""


def on_list(code):
    """A program of the tests' own, which has read the list `a` of length `n`."""
    return own(READ_LIST + code)


def summed(run):
    """What SUM prints, for stand-ins."""
    return f"{sum(map(int, run.input.split()[1:]))}\n"


def shared(relative):
    """Other people's pages and specifications are not part of this repository."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent")
    return path


def program(source, name="solution.py", language=None):
    return Program.from_file(name, dedent(source).encode(), language)


def kit(format=SUM_FORMAT, ref=SUM, gen=None, validator=None, **others):
    refs = [ref] if isinstance(ref, str) else ref or []
    return Part(
        format=format and dedent(format),
        references=[program(source, f"ref{number}.py") for number, source in enumerate(refs, 1)],
        generators=[program(gen, "gen.py")] if gen else [],
        validator=program(validator, "validator.py") if isinstance(validator, str) else validator,
        **others,
    )


def request(solution, given=None, statement=None, link=None, seconds=10, seed=0, **others):
    return Request(
        solution=program(solution) if isinstance(solution, str) else solution,
        given=given or Part(),
        problem=ProblemSource(document=statement, link=link),
        seconds=seconds,
        seed=seed,
        **others,
    )


async def check(*arguments, settings=None, tests=None, **options):
    """One job in a new engine. Its search ends after that many `tests`."""
    async with Engine(Settings(**(settings or {}))) as engine:
        return await _result(engine, request(*arguments, **options), None, tests)


async def _result(engine, made, user, tests):
    usual = engine.settings.search_tests
    engine.settings.search_tests = tests or usual
    try:
        return await (await engine.submit(made, user)).result()
    finally:
        engine.settings.search_tests = usual


def recorded(problem):
    """The model-written replies A and B for an example problem."""
    return [(ROOT / "tests" / "replies" / f"{problem}.{side}.json").read_text() for side in "AB"]


def _reply(format, ignore_case, tolerance, checker, **fields):
    common = {"guarantees": [], "format": format, "ignore_case": ignore_case, "tolerance": tolerance}
    return json.dumps({**common, "checker": dedent(checker), **fields})


def reply_a(code=SUM, format=SUM_FORMAT, generators=(), ignore_case=False, tolerance=0, checker="", **notes):
    """A scripted reply, for faults that a recorded one does not have."""
    notes = dict.fromkeys(["search_space", "feasibility_test", "objective", "edge_cases", "size_bound"], "-") | notes
    return _reply(format, ignore_case, tolerance, checker, brute_force=code, generators=list(generators), **notes)


def reply_b(code=SUM, format=SUM_FORMAT, ignore_case=False, tolerance=0, checker="", large=()):
    fields = {"approach": "-", "language": "python", "solution": code, "large_generators": list(large)}
    return _reply(format, ignore_case, tolerance, checker, **fields)


def reply_hints(patch, line=0, condition="", watch=(), when="after", nudge="Look at the sign."):
    fields = {"diagnosis": "-", "nudge": nudge, "patch": patch, "invariant": "It must be so.", "line": line}
    return json.dumps({**fields, "when": when, "condition": condition, "watch": list(watch)})


def sides(models):
    return "".join(sorted(asked.side[0] for asked in models.asked))


def png(shade=0):
    buffer = io.BytesIO()
    Image.new("L", (4, 4), shade).save(buffer, "PNG")
    return buffer.getvalue()


class Clock:
    """Starts at noon UTC, and moves only when told."""

    now = 1_798_200_000.0

    def __call__(self):
        return self.now


async def result_of(engine, solution, user=None, problem=None, tests=None, **options):
    """One job in this engine. Its search ends after that many `tests`."""
    made = request(solution, **options)
    return await _result(engine, made.model_copy(update={"problem": problem or made.problem}), user, tests)


async def stressbot(*arguments):
    """Run the command in a process of its own. Returns the exit code, standard output and error."""
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(COMMAND, *map(str, arguments), **pipes)
    stdout, stderr = await process.communicate()
    assert b"Traceback" not in stderr, stderr.decode()
    return process.returncode, stdout.decode(), stderr.decode()


@asynccontextmanager
async def process(*arguments, **settings):
    """The command, running in the background. Its `log()` is what it has written so far."""
    environment = os.environ | {f"STRESSBOT_{name.upper()}": str(value) for name, value in settings.items()}
    if "worker" in arguments:
        environment = {name: value for name, value in environment.items() if not name.startswith(("GEMINI", "GOOGLE"))}
    with tempfile.TemporaryFile() as log:
        running = await asyncio.create_subprocess_exec(COMMAND, *arguments, stderr=log, env=environment)
        running.log = lambda: os.pread(log.fileno(), 1 << 20, 0).decode()
        try:
            yield running
        finally:
            with suppress(ProcessLookupError):
                running.kill()
            await running.wait()
            print(running.log())


async def eventually(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not (found := condition()):  # noqa: ASYNC110 (other processes give no signal)
            await asyncio.sleep(0.05)
    return found


async def until_status(job, words):
    async for status in job.progress():
        if words in status:
            return
    pytest.fail(f"The job ended before {words!r}: {(await job.result()).message}")


def descendants(pid):
    found = set()
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found |= {each for child in listing.read_text().split() for each in (child, *descendants(child))}
    return found


def containers(owner):
    with closing(docker.from_env()) as client:
        return client.api.containers(all=True, filters={"label": f"{LABEL}={owner}"})


async def replayed_input(engine, evidence):
    result = await (await engine.replay(evidence)).result()
    assert result.verdict, result.message
    return result.input


async def assert_replays(evidence, text):
    await asyncio.to_thread(Path("sent.zip").write_bytes, evidence)
    code, stdout, _ = await stressbot("replay", "sent.zip", "--json")
    assert (code, json.loads(stdout)["input"]) == (1, text)
