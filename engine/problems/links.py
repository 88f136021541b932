"""Problem links. Every way of writing one problem's link leads to the same key."""

import re
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlsplit

from engine.common.errors import Refusal

EXAMPLE_LINK = "https://codeforces.com/contest/1790/problem/E"


class Judge(StrEnum):
    CODEFORCES = "Codeforces"
    ATCODER = "AtCoder"
    CSES = "CSES"
    KATTIS = "Kattis"
    CODECHEF = "CodeChef"


_DOMAINS = {
    "codeforces.com": Judge.CODEFORCES,
    "atcoder.jp": Judge.ATCODER,
    "cses.fi": Judge.CSES,
    "kattis.com": Judge.KATTIS,
    "codechef.com": Judge.CODECHEF,
}

LINK = re.compile(
    rf"(?:https?://|\b(?:\w+\.)?(?:{'|'.join(map(re.escape, _DOMAINS))})/)[^\s<>]*[^\s<>.,;:!?)\]'\"]", re.IGNORECASE
)

_PATHS = {
    Judge.CODEFORCES: r"/(?:(?P<group>group/\w+/)?(?P<kind>contest|gym)/(?P<contest>\d+)/problem"
    r"|problemset/(?P<set>problem|gymProblem)/(?P<listed>\d+))/(?P<index>\w{1,8})",
    Judge.ATCODER: r"/contests/(?P<contest>[\w-]+)/tasks/(?P<index>[\w-]+)",
    Judge.CSES: r"/(?P<contest>\w+)/(?:task|submit|view|stats)/(?P<index>\w+)",
    Judge.KATTIS: r"(?P<contest>/(?:contests|sessions)/[\w-]+)?/problems/(?P<index>\w[\w.]*)(?:/[a-z]{2})?",
    Judge.CODECHEF: r"(?:/[\w/-]+)?/(?:problems|submit)/(?P<index>\w+)",
}

_CODEFORCES_NAME = re.compile(r"(?P<prefix>cf-?)?(?P<contest>[1-9][0-9]{0,5})[/-]?(?P<index>[a-z][1-9]?)", re.I | re.A)
_ATCODER_NAME = re.compile(r"(?P<contest>a[brg]c[0-9]{3})(?:_(?=\d)|[_-]?(?=[a-z]))(?P<index>[a-z0-9])", re.I | re.A)


@dataclass(frozen=True)
class Link:
    url: str
    host: str
    judge: Judge | None = None
    index: str | None = None  # the judge's letter, number or code for it; only such links are fetched
    contest: str | None = None

    def names_same_problem(self, other: "Link") -> bool:
        """A task keeps its name in every contest that uses it, except where it is only a letter or number."""
        if self.judge is other.judge is Judge.KATTIS and any(str(each.index).isupper() for each in (self, other)):
            return True  # a letter in a contest says nothing about the problem's own name
        by_contest = self.judge is Judge.CODEFORCES or (self.judge is Judge.CSES and not str(self.index).isdigit())
        return (self.judge, self.index) == (other.judge, other.index) and (
            not by_contest or self.contest == other.contest
        )


def judge_of(host: str) -> Judge | None:
    return next((judge for domain, judge in _DOMAINS.items() if f".{host}".endswith(f".{domain}")), None)


def parse_link(text: str) -> Link:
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
    judge = judge_of(host)
    if judge is None:
        port = parts.netloc.rpartition("@")[2].partition(":")[2]
        address = f"{host}:{port}" if port else host
        return Link(f"https://{address}{path}{'?' * bool(parts.query)}{parts.query}", host)
    if judge is not Judge.KATTIS:  # whose subdomains are different sites
        host = next(domain for domain in _DOMAINS if _DOMAINS[domain] is judge)
    found = re.fullmatch(_PATHS[judge], path, re.ASCII)
    if not found:
        return Link(f"https://{host}{path}", host, judge)
    index, contest = found["index"], found.groupdict().get("contest")
    match judge:
        case Judge.CODEFORCES:
            kind = found["kind"] or ("gym" if found["set"] == "gymProblem" else "contest")
            contest, index = contest or found["listed"], index.upper()
            path = f"/{found['group'] or ''}{kind}/{contest}/problem/{index}"
        case Judge.ATCODER:
            contest, index = found["contest"].lower(), index.lower()
            path = f"/contests/{contest}/tasks/{index}"
        case Judge.CSES:
            path = f"/{contest}/task/{index}"
        case Judge.KATTIS:
            path = f"{contest or ''}/problems/{index}"
        case Judge.CODECHEF:
            path = f"/problems/{(index := index.upper())}"
    return Link(f"https://{host}{path}", host, judge, index, contest)


def short_link(text: str) -> str | None:
    """Return the link for a name such as 1790E or abc307_c, if the text holds one.

    "2D", "256M" and "1000b" could name Codeforces problems, so a name needs two of three signs: it is the whole
    text, it is in capitals, and its number and letter are usual ones.
    """
    whole = re.sub(r"(?<=[0-9]) (?=[A-Za-z][1-9]?$)", "", text.strip())
    for word in (word.strip(".,;:!?()") for word in [whole, *text.split()]):
        if found := _ATCODER_NAME.fullmatch(word):
            contest = found["contest"].lower()
            return f"https://atcoder.jp/contests/{contest}/tasks/{contest}_{found['index'].lower()}"
        if found := _CODEFORCES_NAME.fullmatch(word):
            number, index = int(found["contest"]), found["index"].upper()
            if found["prefix"] or sum((word == whole, word.isupper(), number >= 100 and index < "I")) >= 2:
                return f"https://codeforces.com/{'gym' if number >= 100_000 else 'contest'}/{number}/problem/{index}"
    return None


def known_link(text: str | None) -> Link | None:
    """Return the link if it names one problem on a known judge. For addresses found in documents."""
    try:
        link = parse_link(text or "")
    except Refusal:
        return None
    return link if link.index else None
