"""Tell a saved page, JSON and pasted text apart, and parse it. This can take a second; call it in a thread."""

import re

from engine.common.errors import Refusal
from engine.common.texts import MAX_PAGE_BYTES, check_size
from engine.core.problem import Problem
from engine.core.request import is_json
from engine.problems.parsed import FIGURE_MARK, SEND_STATEMENT
from engine.problems.pasted import letter_of, parse_text
from engine.problems.readers.pages import parse_page
from engine.problems.readers.payloads import parse_json
from engine.problems.readers.reading import Reading
from engine.problems.sites.site import ProblemLink

_HTML = re.compile(r"<(?:!doctype html|html|body|div)\b", re.IGNORECASE)


def parse_document(document: str, link: ProblemLink | None = None, index: str | None = None) -> Reading:
    check_size("The statement", len(document), MAX_PAGE_BYTES)
    document = document.replace(FIGURE_MARK, "")
    if "Snapshot-Content-Location:" in document[:1000]:
        raise Refusal(f"That page was saved as a single file (MHTML), which loses formulas. {SEND_STATEMENT}")
    if is_json(document):
        reading = parse_json(document)
    elif document.lstrip().startswith("<") and _HTML.search(document):
        try:
            reading = parse_page(document, index or wanted_letter(link))
        except RecursionError:
            raise Refusal(f"That page is nested too deeply to be a problem. {SEND_STATEMENT}") from None
    else:
        reading = Reading(parse_text(document), index=letter_of(document))
    reading.require_match(link)
    return reading


def wanted_letter(link: ProblemLink | None) -> str | None:
    """Which problem of a whole contest the link names."""
    return link.site.letter(link.index) if link and link.site and link.index else None


def read_document(document: str, link: ProblemLink | None = None, index: str | None = None) -> Problem:
    """Return the problem without its figures."""
    return parse_document(document, link, index).finish(link)
