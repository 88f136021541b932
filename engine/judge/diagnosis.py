"""Read what compilers, runtimes and sanitizers print."""

import re
import signal
from typing import NamedTuple

from engine.common.texts import clip
from sandbox import SANITIZER_EXIT_CODE, Ending, Run

_SIGNALS = {
    "SIGSEGV": "invalid memory access, or a stack overflow",
    "SIGFPE": "division by zero",
    "SIGABRT": "a failed assertion, an uncaught exception or damaged memory",
}
_LIMITS = {
    Ending.CPU_TIME: "ran out of time",
    Ending.WALL_TIME: "ran out of time",
    Ending.IDLE: "slept or waited without ending",
    Ending.MEMORY: "ran out of memory",
    Ending.OUTPUT: "printed too much",
}
# How each runtime announces an uncaught error: C++, glibc's assert, Java, Rust, Go.
_UNCAUGHT = re.compile(
    r"terminate called.*(?:\n\s*what\(\).*)?|Assertion .* failed|(?<=^Exception in thread \"main\" ).*"
    r"|(?<=panicked at ).*\n?.*|^panic: .*|^fatal error: .*",
    re.MULTILINE,
)
_PYTHON_TRACEBACK = "Traceback (most recent call last)"
_SANITIZER_REPORT = re.compile(
    r"runtime error: (?P<ubsan>.*)|(?P<assertion>Assertion '.*' failed)|ERROR: AddressSanitizer: (?P<asan>[\w-]+)"
)
_ASAN_WORDS = {
    "heap-buffer-overflow": "access outside a vector or an allocated block",
    "stack-buffer-overflow": "access outside a local array",
    "stack-buffer-underflow": "access outside a local array",
    "dynamic-stack-buffer-overflow": "access outside a local array",
    "global-buffer-overflow": "access outside a global array",
    "heap-use-after-free": "use of freed memory, as through a reference into a vector that has grown",
    "stack-use-after-scope": "use of a variable after its scope",
    "negative-size-param": "a negative size",
    "SEGV": "invalid memory access",
    "FPE": "division by zero",
}


class Fault(NamedTuple):
    text: str
    line: int | None = None


def describe_ending(run: Run) -> str:
    """Complete a sentence such as "The reference …"."""
    if run.ending in _LIMITS:
        return _LIMITS[run.ending]
    cause = _exception(run.stderr.decode(errors="replace"))
    if run.signal is None:
        return f"stopped with {cause}" if cause else f"exited with code {run.exit_code}"
    name = next((each.name for each in signal.Signals if each == run.signal), f"signal {run.signal}")
    meaning = cause or _SIGNALS.get(name)
    return f"was killed by {name} ({meaning})" if meaning else f"was killed by {name}"


def raised_exception(run: Run) -> bool:
    return not run.ok and _exception(run.stderr.decode(errors="replace")) is not None


def _exception(stderr: str) -> str | None:
    if _PYTHON_TRACEBACK in stderr:
        lines = stderr.rpartition(_PYTHON_TRACEBACK)[2].splitlines()[1:]
        return clip(next((line for line in lines if line and not line.startswith(" ")), "an exception"), 200)
    found = _UNCAUGHT.search(stderr)
    return found and clip(" ".join(found[0].split()), 200)


def failing_line(stderr: str, source_name: str) -> int | None:
    """Return the innermost line of this file in a stack trace."""
    name = re.escape(source_name)
    # Python prints the innermost frame last; all others print it first.
    lines = re.findall(rf'\b{name}", line (\d+)', stderr)[::-1] or re.findall(rf"\b{name}:(\d+)", stderr)
    return next((int(line) for line in lines if len(line) < 9 and int(line)), None)


def crash_line(run: Run, source_name: str) -> int | None:
    """Return the line of an uncaught error, passing over debug output that names other lines."""
    stderr = run.stderr.decode(errors="replace")
    found = _SANITIZER_REPORT.search(stderr) or _UNCAUGHT.search(stderr)
    if found:
        return failing_line(stderr[stderr.rfind("\n", 0, found.start()) + 1 :], source_name)
    return failing_line(stderr, source_name) if _PYTHON_TRACEBACK in stderr else None


def undefined_behaviour(run: Run, source_name: str) -> Fault | None:
    """Return what a checked build reported.

    A stack overflow, an allocation that failed or an abort is not counted: the checks themselves use stack
    and memory, and could have caused it.
    """
    found = _SANITIZER_REPORT.search(run.stderr.decode(errors="replace"))
    if run.exit_code != SANITIZER_EXIT_CODE or not found:
        return None
    if found["assertion"]:
        in_range = "size()" in found["assertion"]
        text = "an index outside a container" if in_range else f"misuse of a container ({found['assertion']})"
    elif not (text := found["ubsan"] or _ASAN_WORDS.get(found["asan"], "")):
        return None
    line = crash_line(run, source_name)
    # With no line of the solution in it, the report is about the sanitizer's own start-up.
    return Fault(clip(text, 200), line) if line else None


def compiler_warnings(output: str, source_name: str) -> list[Fault]:
    pattern = rf"^(?:\./)?{re.escape(source_name)}:(\d{{1,8}}):\d+: warning: (.*?)(?: \[-W(.*)\])?$"
    found = [
        Fault(clip(text, 200), int(line))
        for line, text, option in re.findall(pattern, output, re.MULTILINE)
        if option and not re.match("deprecated|pragmas|attributes|psabi|register|implicit-int|c\\+\\+", option)
    ]
    return list(dict.fromkeys(found))


def compiler_lines(output: str) -> str:
    """Return the first errors, without the pages of notes on candidates that follow a C++ error."""
    kept: list[str] = []
    keep = True
    for line in output.strip().splitlines():
        if re.match(r"\S+:\d+(:\d+)?: |In file included|cc1\w*: ", line):
            keep = not re.search(r": (note|warning): |^In file included|: In ", line)
        if keep:
            kept.append(clip(line, 200))
    return "\n".join((kept or output.strip().splitlines())[:14])
