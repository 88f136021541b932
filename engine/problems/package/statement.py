"""A problem package's statement. Models read LaTeX and Markdown, so only what a reader never sees is removed."""

import re
from pathlib import Path
from typing import NamedTuple

from engine.common.errors import Refusal
from engine.common.texts import MAX_FILE_BYTES, MAX_PICTURE_BYTES, MAX_SOURCE_BYTES, read_bytes, read_text
from engine.core.problem import MAX_PICTURES, Picture
from engine.problems.readers.pdf import draw_pages, page_texts

_MOST_INCLUDED = 20
_GROUP = r"\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_COMMENT = re.compile(r"(\\verb(\W).*?\2|\\begin\{verbatim\}(?s:.*?)\\end\{verbatim\}|\\.)|%.*")
_DECORATION = re.compile(rf"\\illustration(?:{_GROUP}){{3}}|\\problemname{_GROUP}|\\noindent\b")
_INCLUDED = re.compile(r"^[ \t]*\\(?:input|include)\{([^{}]+)\}", re.MULTILINE)
_FIGURE = re.compile(r"\\includegraphics\s*(?:\[[^\]]*\])?\s*\{([^{}]+)\}|!\[[^\]]*\]\(([^()\s]+)[^()]*\)")


class Statement(NamedTuple):
    title: str | None
    text: str
    pictures: list[Picture]
    missing_figures: int


def read_statement(package: Path) -> Statement:
    found = [
        path
        for suffix in ("tex", "md", "pdf")
        for folder in ("statement", "problem_statement", ".")
        for path in sorted((package / folder).glob(f"problem*.{suffix}"))
    ]
    if not found:
        return Statement(None, "", [], 0)
    path = min(found, key=lambda path: path.stem not in ("problem", "problem.en"))
    if path.suffix == ".pdf":
        data = read_bytes(path, MAX_FILE_BYTES)
        pages = page_texts(data)
        return Statement(None, "\n".join(pages), draw_pages(data, range(len(pages))[:MAX_PICTURES]), 0)
    text = read_text(path, MAX_SOURCE_BYTES)
    title = None
    if path.suffix == ".tex":
        text = _INCLUDED.sub(lambda found: _included(path.parent, found[1]) or found[0], text, _MOST_INCLUDED)
        text = _COMMENT.sub(lambda found: found[1] or "", text)
        title = next(iter(re.findall(r"\\problemname\s*\{(.*)\}", text)), None)
        text = _DECORATION.sub("", text)
    else:
        text = re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL)
    pictures: list[Picture] = []

    def attach(found: re.Match[str]) -> str:
        picture = _figure(path.parent, found[1] or found[2]) if len(pictures) < MAX_PICTURES else None
        pictures.extend(filter(None, [picture]))
        return f"[figure {len(pictures)}]" if picture else "[a figure that is not shown]"

    text, figures = _FIGURE.subn(attach, text)
    return Statement(title, re.sub(r"\n\s*\n", "\n\n", text).strip(), pictures, figures - len(pictures))


def _inside(folder: Path, name: str, suffixes: tuple[str, ...]) -> Path | None:
    """Only files inside the statement's folder are read, since they are sent to a model."""
    paths = [(folder / f"{name}{suffix}").resolve() for suffix in ("", *suffixes)]
    return next((path for path in paths if path.is_relative_to(folder.resolve()) and path.is_file()), None)


def _included(folder: Path, name: str) -> str | None:
    path = _inside(folder, name, (".tex",))
    return read_text(path, MAX_SOURCE_BYTES) if path else None


def _figure(folder: Path, name: str) -> Picture | None:
    if (path := _inside(folder, name, (".png", ".jpg", ".jpeg", ".pdf"))) is None:
        return None
    try:
        data = read_bytes(path, MAX_PICTURE_BYTES)
        return draw_pages(data, [0])[0] if path.suffix == ".pdf" else Picture.from_bytes(data)
    except Refusal:
        return None
