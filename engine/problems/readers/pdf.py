"""The text and the look of a PDF's pages. Both block; call them in a thread."""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from engine.common.errors import Refusal
from engine.core.problem import Picture

_SECONDS = 30


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def page_texts(pdf: bytes) -> list[str]:
    return _run(pdf, "text")


def draw_pages(pdf: bytes, numbers: Iterable[int]) -> list[Picture]:
    return [Picture(media_type="image/png", base64=page) for page in _run(pdf, "draw", *map(str, numbers))]


def _run(pdf: bytes, *arguments: str) -> list[str]:
    # With no environment, so that no token or key is within reach of the parser.
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_tool.py")), *arguments]
    try:
        done = subprocess.run(command, input=pdf, capture_output=True, check=True, timeout=_SECONDS, env={})
    except subprocess.SubprocessError:
        raise Refusal("That PDF cannot be read: it is damaged, locked or too complex. Send another copy.") from None
    answer: list[str] | str = json.loads(done.stdout)
    if isinstance(answer, str):
        raise Refusal(answer)
    return answer
