"""The solution in its box, and the limits that it is held to."""

import re
import signal
from collections.abc import Sequence
from typing import NamedTuple, Self

from engine.common.errors import Refusal
from engine.core.program import Program
from engine.core.result import Verdict
from engine.judge.diagnosis import describe_ending
from engine.judge.finding import Doubt
from engine.judge.tools.loaded_kit import Patience
from engine.judge.tools.loaded_part import Boxes
from sandbox import LANGUAGES, MAX_RUN_MEMORY_MB, Box, Call, Ending, Executable, Limits, Run

# A solution fails on time or memory only at this multiple of the problem's limit.
MARGIN = 2
# Where the problem's limits are unknown, ones that few problems exceed.
ASSUMED_SECONDS = 5
ASSUMED_MEMORY_MB = 512

_CALIBRATION = "total = 0\nfor i in range(2_000_000):\n    total += i * i % 7\n"
# What that loop is taken to cost on a judge. A faster host earns no stricter limit.
_CALIBRATION_SECONDS = 0.25

_MISSING_MODULE = re.compile(rb"^ModuleNotFoundError: No module named '([\w.]+)'\s*\Z", re.MULTILINE)


class Breach(NamedTuple):
    verdict: Verdict
    what: str
    doubt: Doubt | None = None


class LoadedSolution:
    def __init__(
        self, program: Program, box: Box, executable: Executable, seconds: float | None, memory_mb: int | None
    ) -> None:
        self.program = program.model_copy(update={"language": executable.language.name, "language_chosen": True})
        self.box, self.executable = box, executable
        self._seconds, self._memory_mb = seconds, memory_mb or ASSUMED_MEMORY_MB
        self._slowness: float | None = None
        self.always_fresh = False  # set once a fork of a warm interpreter has misrepresented it

    @classmethod
    async def load(cls, boxes: Boxes, program: Program, seconds: float | None, memory_mb: int | None) -> Self:
        box = await boxes.open()
        return cls(program, box, await program.build(box, "solution"), seconds, memory_mb)

    def limits(self, margin: float = 1) -> Limits:
        seconds = MARGIN * (self._seconds or ASSUMED_SECONDS) * (self._slowness or 1) * margin
        return Limits(seconds, min(MAX_RUN_MEMORY_MB, MARGIN * max(32, self._memory_mb)))

    async def run(self, texts: Sequence[str], patience: Patience) -> list[Run]:
        """Return the runs on the first one or more of the texts."""
        runs = await self.box.run_batch(
            self.executable,
            [Call(text.encode()) for text in texts],
            self.limits(patience.time_margin),
            seconds=patience.seconds_left,
            fresh=patience.fresh or self.always_fresh,
        )
        if runs[-1].ending is Ending.CPU_TIME and self._slowness is None and await self.calibrate() > 1:
            runs[-1:] = await self.run([texts[len(runs) - 1]], patience)
        return runs

    async def calibrate(self) -> float:
        """Return how many times slower than a judge this host is. It is measured once."""
        if self._slowness is None:
            loop = await self.box.build(LANGUAGES["python"], _CALIBRATION, "calibration")
            measured = await self.box.run(loop, Call(), Limits(30))
            self._slowness = max(1, measured.cpu_seconds / _CALIBRATION_SECONDS)
        return self._slowness

    def breach(self, run: Run) -> Breach:
        """Say how a run that did not end well failed."""
        limits = self.limits()
        if run.ending in (Ending.CPU_TIME, Ending.IDLE):
            spent = "of CPU time" if run.ending is Ending.CPU_TIME else "of sleeping or waiting"
            limit = f"the limit is {self._seconds:g} s" if self._seconds else "no limit was given"
            what = f"was still running after {limits.cpu_seconds:.3g} s {spent} ({limit})"
            return Breach(Verdict.TLE, what)
        if run.ending is Ending.WALL_TIME:
            return Breach(Verdict.TLE, f"was still running after {run.wall_seconds:.0f} s", Doubt.HOST)
        if run.ending is Ending.MEMORY or b"java.lang.OutOfMemoryError: Java heap" in run.stderr:
            clear = limits.memory_mb >= 1.5 * self._memory_mb
            return Breach(Verdict.MLE, f"needed more than {limits.memory_mb} MB", None if clear else Doubt.HOST)
        if run.ending is Ending.OUTPUT:
            return Breach(Verdict.OLE, f"printed more than {limits.output_bytes >> 20} MB")
        if missing := _MISSING_MODULE.search(run.stderr):
            raise Refusal(
                f"Your solution imports {missing[1].decode()}, which is not installed here, so it was not "
                "judged. Use only the standard library."
            )
        doubt = None
        if run.signal == signal.SIGKILL:
            doubt = Doubt.HOST
        elif run.signal == signal.SIGILL and "target" in self.program.source:
            doubt = Doubt.PROCESSOR
        return Breach(Verdict.RE, describe_ending(run), doubt)


def require_portable(program: Program) -> None:
    """Refuse what is right on Codeforces' Windows but would misbehave here."""
    uses = re.search(r'(?:printf|scanf)\s*\(\s*"[^"\n]*%\d*I64', program.source)
    if uses and LANGUAGES[program.language].diagnostics and "%lld" not in program.source:
        raise Refusal("%I64d works only on Windows, and solutions run on Linux here. Replace it with %lld.")
