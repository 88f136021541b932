"""From a link or a document to a problem."""

import asyncio
import re

import httpx

from engine.errors import Refusal, StatementNeeded
from engine.problems.codeforces import SEND_STATEMENT, parse_page
from engine.problems.links import EXAMPLE_LINK, Link
from engine.problems.pasted import parse_text
from engine.problems.problem import MAX_STATEMENT_CHARACTERS, Problem
from engine.texts import MAX_PAGE_BYTES, check_size, decode

_FETCH_SECONDS = 15
_HTML = re.compile(r"<(?:!doctype html|html|body|div)\b", re.IGNORECASE)


def read_document(document: str, link: Link | None = None, index: str | None = None) -> Problem:
    """Parse a saved page or pasted text. This can take a second; call it in a thread."""
    check_size("The statement", len(document), MAX_PAGE_BYTES)
    if "Snapshot-Content-Location:" in document[:1000]:
        raise Refusal(f"That page was saved as a single file (MHTML), which loses formulas. {SEND_STATEMENT}")
    if document.lstrip().startswith("<") and _HTML.search(document):
        try:
            problem = parse_page(document, index or (link.index if link else None), link.contest if link else None)
        except RecursionError:
            raise Refusal(f"That page is nested too deeply to be a problem. {SEND_STATEMENT}") from None
    else:
        problem = parse_text(document)
    if len(problem.statement) > MAX_STATEMENT_CHARACTERS:
        raise Refusal(f"The statement is over {MAX_STATEMENT_CHARACTERS:,} characters. Send one problem only.")
    return problem.model_copy(update={"link": link.url if link else None})


async def fetch(link: Link, transport: httpx.AsyncBaseTransport | None = None) -> Problem:
    """Only an address that we built ourselves is requested, and no redirect is followed."""
    if link.index is None and link.on_codeforces:
        raise Refusal(f"That link does not name one problem. Send one like {EXAMPLE_LINK}")
    if link.index is None:
        raise StatementNeeded(
            f"I read only Codeforces links, and this one is on {link.host}. "
            "Send the statement as text, with its examples."
        )
    page = bytearray()
    try:
        async with (
            asyncio.timeout(_FETCH_SECONDS),
            httpx.AsyncClient(transport=transport, headers={"User-Agent": "stressbot"}, timeout=None) as client,
            client.stream("GET", link.url, params={"locale": "en"}) as response,
        ):
            if response.is_redirect or response.status_code == httpx.codes.NOT_FOUND:
                raise StatementNeeded(
                    f"Codeforces shows no public problem at that link. Check it. If it is right: {SEND_STATEMENT}"
                )
            async for chunk in response.aiter_bytes():
                page += chunk
                check_size("The page", len(page), MAX_PAGE_BYTES)
    except (httpx.HTTPError, TimeoutError):
        raise StatementNeeded(f"Codeforces could not be reached. {SEND_STATEMENT}") from None
    # A browser check can come with status 200, so only the statement's presence counts.
    if b"problem-statement" not in page:
        raise StatementNeeded(f"Codeforces did not let me read that page. {SEND_STATEMENT}")
    return await asyncio.to_thread(read_document, decode("The page", bytes(page), MAX_PAGE_BYTES), link)
