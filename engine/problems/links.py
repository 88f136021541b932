"""Problem links. Every way of writing one problem's link leads to the same key."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from engine.common.errors import Refusal
from engine.problems.sites import SITES, USUAL_SITE, site_of
from engine.problems.sites.site import ProblemLink

EXAMPLE_LINK = USUAL_SITE.example_link

_DOMAINS = "|".join(re.escape(site.domain) for site in SITES)
LINK = re.compile(rf"(?:https?://|\b(?:\w+\.)?(?:{_DOMAINS})/)[^\s<>]*[^\s<>.,;:!?)\]'\"]", re.IGNORECASE)


def parse_link(text: str) -> ProblemLink:
    text = text.strip().strip("<>")
    try:
        parts = (
            urlsplit(text if "://" in text else f"https://{text}") if LINK.fullmatch(text.rstrip("/.,;:!?)")) else None
        )
    except ValueError:
        parts = None
    if parts is None or not parts.hostname:
        raise Refusal(f"That is not a problem link. One looks like {EXAMPLE_LINK}")
    host, path = parts.hostname.removeprefix("www."), parts.path.rstrip("/")
    site = site_of(host)
    if site is None:
        port = parts.netloc.rpartition("@")[2].partition(":")[2]
        address = f"{host}:{port}" if port else host
        return ProblemLink(f"https://{address}{path}{'?' * bool(parts.query)}{parts.query}", host)
    host = site.own_host(host)
    return site.link(host, path, parts.query) or ProblemLink(f"https://{host}{path}", host, site)


def short_link(text: str) -> str | None:
    """Return the link for a name such as 1790E or abc307_c, if the text holds one."""
    whole = re.sub(r"(?<=[0-9]) (?=[A-Za-z][1-9]?$)", "", text.strip())
    words = (word.strip(".,;:!?()") for word in [whole, *text.split()])
    return next(filter(None, (site.expand_name(word, word == whole) for word in words for site in SITES)), None)


def known_link(text: str | None) -> ProblemLink | None:
    """Return the link if it names one problem on a known site. For addresses found in documents."""
    try:
        link = parse_link(text or "")
    except Refusal:
        return None
    return link if link.index else None


def first_known_link(addresses: Iterable[str]) -> ProblemLink | None:
    return next(filter(None, map(known_link, addresses)), None)
