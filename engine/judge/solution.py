"""The solution in its box, and the limits that it is held to."""

import signal
from collections.abc import Sequence
from typing import Self

from engine.common.errors import Refusal
from engine.core.problem import Problem
from engine.core.program import Program
from engine.judge import wording
from engine.judge.diagnosis import lacks_instruction, missing_library, out_of_memory
from engine.judge.finding import Symptom
from engine.judge.kinds import kind_of
from engine.judge.kinds.kind import ProblemKind
from engine.judge.rules import MARGIN
from engine.judge.tools.loaded_kit import Patience
from engine.judge.tools.loaded_part import Boxes
from sandbox import LANGUAGES, MAX_RUN_MEMORY_MB, Box, Call, Ending, Executable, Limits, Run

# Where the problem's limits are unknown, ones that few problems exceed.
ASSUMED_SECONDS = 5
ASSUMED_MEMORY_MB = 512

_CALIBRATION = "total = 0\nfor i in range(2_000_000):\n    total += i * i % 7\n"
# What that loop is taken to cost on a site. A faster host earns no stricter limit.
_CALIBRATION_SECONDS = 0.25
_TIME = {Ending.CPU_TIME: Symptom.CPU_TIME, Ending.IDLE: Symptom.IDLE, Ending.WALL_TIME: Symptom.WALL_TIME}


class LoadedSolution:
    def __init__(
        self,
        program: Program,
        box: Box,
        executable: Executable,
        seconds: float | None,
        memory_mb: int | None,
        kind: ProblemKind | None = None,
    ) -> None:
        self.program = program.model_copy(update={"language": executable.language.name, "language_chosen": True})
        self.box, self.executable, self.kind = box, executable, kind or kind_of(None)
        self._seconds, self._memory_mb = seconds, memory_mb or ASSUMED_MEMORY_MB
        self._slowness: float | None = None
        self.always_fresh = False  # set once a fork of a warm interpreter has misrepresented it

    @classmethod
    async def for_problem(cls, boxes: Boxes, program: Program, problem: Problem | None, seconds: float | None) -> Self:
        """Raises CompileError. `seconds` is the time limit, which a request may have changed."""
        kind, box = kind_of(problem), await boxes.open()
        executable = await kind.wrap(program).build(box, "solution")
        return cls(program, box, executable, seconds, problem.memory_limit_mb if problem else None, kind)

    def limits(self, margin: float = 1) -> Limits:
        seconds = MARGIN * (self._seconds or ASSUMED_SECONDS) * (self._slowness or 1) * margin
        return Limits(seconds, min(MAX_RUN_MEMORY_MB, MARGIN * max(32, self._memory_mb)))

    async def run(self, texts: Sequence[str], patience: Patience) -> list[Run]:
        """Return the runs on the first one or more of the texts."""
        limits, fresh = self.limits(patience.time_margin), patience.fresh or self.always_fresh
        runs = await self.kind.run(self.box, self.executable, texts, limits, patience.seconds_left, fresh)
        if runs[-1].ending is Ending.CPU_TIME and self._slowness is None and await self.calibrate() > 1:
            runs[-1:] = await self.run([texts[len(runs) - 1]], patience)
        return runs

    async def calibrate(self) -> float:
        """Return how many times slower than a site this host is. It is measured once."""
        if self._slowness is None:
            loop = await self.box.build(LANGUAGES["python"], _CALIBRATION, "calibration")
            measured = await self.box.run(loop, Call(), Limits(30))
            self._slowness = max(1, measured.cpu_seconds / _CALIBRATION_SECONDS)
        return self._slowness

    def symptom(self, run: Run) -> Symptom:
        """Of a run that did not end well. Raises Refusal if what the sandbox lacks is the cause."""
        if run.ending in _TIME:
            return _TIME[run.ending]
        if out_of_memory(run):
            return Symptom.MEMORY if self.limits().memory_mb >= 1.5 * self._memory_mb else Symptom.BOX_MEMORY
        if run.ending is Ending.OUTPUT:
            return Symptom.OUTPUT_SIZE
        if missing := missing_library(run):
            raise Refusal(
                f"Your solution imports {missing}, which is not installed here, so it was not "
                "judged. Use only the standard library."
            )
        if run.signal == signal.SIGKILL:
            return Symptom.KILLED
        if lacks_instruction(run, self.program.source):
            return Symptom.UNKNOWN_INSTRUCTION
        return Symptom.CRASH

    def describe(self, symptom: Symptom, run: Run) -> str:
        """Complete "Your solution …"."""
        return wording.symptom(symptom, run, self.limits(), self._seconds)


def require_portable(program: Program) -> None:
    """Refuse what is right on a site but would misbehave here."""
    why_unportable = LANGUAGES[program.language].why_unportable
    if why_unportable and (reason := why_unportable(program.source)):
        raise Refusal(reason)
