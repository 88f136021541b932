"""Put a proposed invariant into a solution as an assertion, and read what it reports.

A probe writes "MARK, visit, 1 or 0, values…, visit" to standard error, tab-separated, on the first visits and when the
condition is false. It then ends the process, in a way that the solution cannot catch. The visit comes twice since
the box drops the middle of a long output, which splices two lines into one.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from engine.common.templates import render
from engine.common.texts import clip
from engine.core.hints import Dropped, Step, When
from engine.core.program import Program
from engine.hints.patch import Listing
from sandbox import Run

MOST_WATCHED = 4

_MARK = "stressbot-probe"
_FIRED_EXIT_CODE = 97
_TRACED_VISITS = 2000
_STEP = re.compile(rf"^{_MARK}\t(\d{{1,18}})\t([01])(.*)\t\1$", re.MULTILINE | re.ASCII)
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/|^[ \t]*#.*", re.MULTILINE)


@dataclass(frozen=True)
class Probe:
    line: int
    when: When
    condition: str
    watched: list[str]

    def insert(self, solution: Program, listing: Listing, traced: bool) -> Program:
        """Return the solution, or its patched listing, with the assertion. Only a traced one reports values."""
        original = Listing.of(solution.source)
        if solution.suffix not in _INSERTERS:
            raise Dropped("assertions can be checked only in C++, Python and Java")
        if not self.condition or not 1 <= self.line <= len(original.lines):
            raise Dropped("the model found no condition that could be checked")
        visits = _TRACED_VISITS if traced else 1
        helper = render(f"hints/probes/{solution.suffix[1:]}.txt", mark=_MARK, code=_FIRED_EXIT_CODE, visits=visits)
        site = _Site(*listing.split(self.line, self.when), self._indent(original), helper)
        source, headers = _INSERTERS[solution.suffix](site, self.condition, self.watched if traced else [])
        return solution.model_copy(update={"source": source, "headers": solution.headers | headers})

    def _indent(self, original: Listing) -> str:
        """That of the line, or of the block that it opens."""
        line, *below = (text for [text] in original.lines[self.line - 1 :])
        opens_block = self.when == "after" and re.search(r":\s*(#.*)?$", line)
        if opens_block or not line.strip():
            line = next((text for text in below if text.strip() and not text.lstrip().startswith("#")), "")
        return line[: len(line) - len(line.lstrip())]


@dataclass(frozen=True)
class _Site:
    above: str
    below: str
    indent: str
    helper: str

    def with_statement(self, call: str) -> str:
        """For languages with braces. The call gives false, so the body of a braceless `if` or loop stays its body."""
        is_body = not _COMMENT.sub("", self.above).rstrip().endswith((";", "{", "}", ":"))
        return f"{self.above}if ({call}) {{}} else{'' if is_body else ' {}'}\n{self.below}"


Inserted = tuple[str, dict[str, str]]  # the source, and the files beside it


def _python(site: _Site, condition: str, watched: list[str]) -> Inserted:
    functions = ", ".join(f"lambda VISITS: ({expression})" for expression in (condition, *watched))
    call = f'{site.indent}__import__("stressbot_probe").check({functions})\n'
    return site.above + call + site.below, {"stressbot_probe.py": site.helper}


def _cpp(site: _Site, condition: str, watched: list[str]) -> Inserted:
    values = "".join(f", ({expression})" for expression in watched)
    source = site.with_statement(f"++VISITS, stressbot_probe::check(bool({condition}){values})")
    # The precompiled header serves only if it comes first, and the probe must come before the solution's macros.
    precompiled = re.search(r"^[ \t]*#\s*include\s*<bits/stdc\+\+\.h>.*\n", source, re.MULTILINE)
    at = precompiled.end() if precompiled else 0
    return f'{source[:at]}#include "stressbot_probe.h"\n{source[at:]}', {"stressbot_probe.h": site.helper}


def _java(site: _Site, condition: str, watched: list[str]) -> Inserted:
    call = f"StressbotProbe.check(++StressbotProbe.visits, {condition}, new Object[] {{{', '.join(watched)}}})"
    return site.with_statement(re.sub(r"\bVISITS\b", "StressbotProbe.visits", call)) + site.helper, {}


_INSERTERS: dict[str, Callable[[_Site, str, list[str]], Inserted]] = {".py": _python, ".cpp": _cpp, ".java": _java}


def steps_of(run: Run) -> list[Step]:
    return [
        Step(visit=int(visit), holds=holds == "1", values=[clip(value, 60) for value in values.split("\t")[1:]])
        for visit, holds, values in _STEP.findall(run.stderr.decode(errors="replace"))
    ]


def fired(run: Run) -> bool:
    return run.exit_code == _FIRED_EXIT_CODE and any(not step.holds for step in steps_of(run)[-1:])
