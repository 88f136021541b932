"""Code that comes without a telling file name: in a fenced block, or as a chat app's message.txt."""

import re
from typing import NamedTuple

_FENCED = re.compile(r"```(?:(?P<tag>[\w+#]*)[ \t]*\n)?(?P<code>.*?)```", re.DOTALL)
# The first that matches decides. Python has no sure sign, so it comes last.
_SIGNS = {
    ".cs": r"^[ \t]*using System\b",
    ".kt": r"^[ \t]*fun main\s*\(",
    ".cpp": r'^[ \t]*#\s*include\s*[<"]',
    ".java": r"\bvoid\s+main\s*\(\s*(?:final\s+)?String",
    ".rs": r"\bfn\s+main\s*\(\s*\)",
    ".go": r"^package main\b",
    ".py": r"\binput\(\)|\bsys\.stdin\b|\bopen\(0\)|^from \w+ import |^import (?:sys|os|io|math)\b"
    r"|^[ \t]*print\(.*\)[ \t]*$",
}


class Snippet(NamedTuple):
    code: str
    tag: str = ""  # the word after the opening fence


def guess_suffix(source: str) -> str | None:
    return next((suffix for suffix, sign in _SIGNS.items() if re.search(sign, source, re.MULTILINE)), None)


def unfenced(text: str) -> Snippet:
    """Only a fence around the whole text counts, since a program may hold backticks of its own."""
    found = _FENCED.fullmatch(text.strip()) if text.lstrip().startswith("```") else None
    return Snippet(found["code"], found["tag"] or "") if found else Snippet(text)


def split_fenced(text: str) -> tuple[list[str], str]:
    """Return what a message's fenced blocks hold, and the rest of it. A number after the fence is no language."""
    blocks = [found[0][3:-3] if (found["tag"] or "").isdigit() else found["code"] for found in _FENCED.finditer(text)]
    return blocks, _FENCED.sub("\n", text).strip()


def split_code(text: str) -> tuple[list[str], str]:
    """Return a message's fenced blocks that hold programs, with their fences, and the rest of it."""
    blocks = [found[0] for found in _FENCED.finditer(text) if guess_suffix(found["code"])]
    for block in blocks:
        text = text.replace(block, "\n")
    return blocks, text.strip()
