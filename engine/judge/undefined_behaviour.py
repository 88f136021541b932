"""Undefined behaviour, from a checked build that compiles while the plain search runs.

Sanitizers report overflow and bad memory accesses, but not uninitialised variables. Those show as a checked
build that fails when unset memory holds a pattern, and passes when it holds zeros.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from engine.common.concurrency import stop
from engine.judge import rules
from engine.judge.diagnosis import Fault, crash_line, undefined_behaviour, unset_variable_line
from engine.judge.finding import Answers, Finding, Symptom
from engine.judge.judge import Judge
from engine.judge.tools.loaded_kit import Patience
from engine.judge.tools.loaded_part import Boxes
from sandbox import (
    MAX_RUN_MEMORY_MB,
    Box,
    CompileError,
    Executable,
    Language,
    Limits,
    Run,
    SandboxUnavailable,
)

_LIMITS = Limits(cpu_seconds=5, memory_mb=MAX_RUN_MEMORY_MB)
_REPEATS = 2


class CheckedJudge(Judge):
    _box: Box

    def __init__(self, plain: Judge, boxes: Boxes) -> None:
        super().__init__(plain.solution, plain.kit, plain.problem)
        diagnostics = plain.solution.executable.language.diagnostics
        assert diagnostics
        self._diagnostics, self._boxes = diagnostics, boxes
        self._compiling: asyncio.Task[Executable | None] | None = None
        self._builds: dict[Language, Executable | None] = {}

    @classmethod
    def beside(cls, plain: Judge, boxes: Boxes) -> Self | None:
        """Return None if the solution's language has no checked build."""
        return cls(plain, boxes) if plain.solution.executable.language.diagnostics else None

    def start(self) -> "asyncio.Task[Executable | None]":
        """Begin compiling, unless that has begun. The task's result is None if there is no checked build."""
        if self._compiling is None:
            self._compiling = asyncio.create_task(self._open_and_build())
            self._boxes.push_async_callback(stop, self._compiling)
        return self._compiling

    @property
    def ready(self) -> bool:
        return self._compiling is not None and self._compiling.done() and self._compiling.result() is not None

    async def _open_and_build(self) -> Executable | None:
        self._box = await self._boxes.open()
        return await self._build(self._diagnostics.checked)

    async def _build(self, language: Language) -> Executable | None:
        if language not in self._builds:
            program = self.solution.kind.wrap(self.solution.program)
            try:
                self._builds[language] = await self._box.build(language, program.source, others=program.headers)
            except (CompileError, SandboxUnavailable):
                self._builds[language] = None
        return self._builds[language]

    async def _run(self, texts: Sequence[str], patience: Patience) -> list[Run]:
        checked = await self.start()
        assert checked
        return await self._run_build(checked, texts, seconds=patience.seconds_left)

    async def _run_build(
        self, build: Executable, texts: Sequence[str], limits: Limits = _LIMITS, seconds: float = 3600
    ) -> list[Run]:
        return await self.solution.kind.run(self._box, build, texts, limits, seconds)

    def _report(self, run: Run) -> Fault | None:
        return undefined_behaviour(run, self.solution.executable.source_name)

    def _suspicious(self, run: Run) -> bool:
        return run.ok or self._report(run) is not None

    async def _examine(self, text: str, run: Run, answers: Answers) -> Finding | None:
        if report := self._report(run):
            finding = self._finding(Symptom.SANITIZER_REPORT, text, run, answers)
            return finding and replace(finding, actual="", detail=report.text, line=report.line)
        wrong = await super()._examine(text, run, answers)
        if wrong and rules.may_show_unset_variable(wrong.doubt) and await self._depends_on_fill(text, run, answers):
            return self._finding(Symptom.UNSET_VARIABLE, text, run, answers)
        return None

    async def _depends_on_fill(self, text: str, wrong: Run, answers: Answers) -> bool:
        """Each build must repeat itself, or a randomised solution could be blamed for this."""
        checked, zeroed = await self.start(), await self._build(self._diagnostics.zeroed)
        if checked is None or zeroed is None:
            return False
        with_zeros = await self._run_build(zeroed, [text] * _REPEATS)
        with_pattern = await self._run_build(checked, [text] * _REPEATS)
        return (
            all(run.ok and run.stdout == with_zeros[0].stdout for run in with_zeros)
            and all(run.stdout == wrong.stdout for run in with_pattern)
            and text in await self._matching([text], with_zeros, {text: answers})
        )

    async def locate(self, finding: Finding) -> Finding:
        """Add the source line to a crash or to the use of an unset variable."""
        name = self.solution.executable.source_name
        if finding.line or not (checked := await self.start()):
            return finding
        if finding.symptom is not Symptom.UNSET_VARIABLE:
            [run] = await self._run_build(checked, [finding.input])
            report = self._report(run)
            return replace(finding, line=crash_line(run, name), detail=report.text if report else finding.detail)
        traced_run = None
        if traced := await self._build(self._diagnostics.traced):
            [traced_run] = await self._run_build(traced, [finding.input], Limits(20, MAX_RUN_MEMORY_MB))
        return replace(finding, line=unset_variable_line(traced_run, self.solution.executable.warnings, name))
