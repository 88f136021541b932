"""Pages of AtCoder, CSES, Kattis, CodeChef and unknown judges, as served or as a browser saved them."""

import re
from datetime import datetime, timedelta

from bs4 import BeautifulSoup, Tag

from engine.common.errors import Refusal
from engine.common.texts import clip
from engine.problems import codeforces
from engine.problems.links import Judge, Link, known_link
from engine.problems.markup import plain_text, simplify
from engine.problems.page_samples import guess_samples, take_samples
from engine.problems.parsed import SEND_STATEMENT, Reading, SeveralProblems
from engine.problems.pasted import find_limits, parse_text

# AtCoder's practice sets are contests that last for decades.
LONGEST_CONTEST = timedelta(days=31)


def is_challenge(html: str) -> bool:
    return "_cf_chl_opt" in html or "<title>Just a moment" in html


def parse_page(html: str, index: str | None) -> Reading:
    """`index` picks one problem of a whole contest's page."""
    soup = BeautifulSoup(html, "html.parser")
    if codeforces.recognises(soup):
        return codeforces.parse_page(soup, index)
    if is_challenge(html):
        raise Refusal(f"That page is a browser check, not the problem. {SEND_STATEMENT}")
    if soup.select_one("#task-statement"):
        return _atcoder(soup, html, index)
    if root := soup.select_one(".content:has(.task-constraints)"):
        return _cses(soup, root)
    if root := soup.select_one(".problembody"):
        return _kattis(soup, root)
    return _any_judge(soup)


def atcoder_contest_end(html: str) -> datetime | None:
    """For a practice set, which is never held as a contest, this is its start."""
    times = re.findall(r"""(?:(?:start|end)Time = moment\(["']|fixtime-full"\s*>)(\d[^"'<]+)""", html)
    try:
        start, end = (datetime.fromisoformat(time).astimezone() for time in times[:2])
    except (ValueError, OverflowError):
        return None
    return end if end - start <= LONGEST_CONTEST else start


def _text(root: Tag, selector: str) -> str:
    element = root.select_one(selector)
    return " ".join(element.get_text(" ").split()) if element else ""


def _stated_link(soup: BeautifulSoup) -> Link | None:
    tags = soup.select('meta[property="og:url"], link[rel="canonical"]')
    return next(filter(None, (known_link(str(tag.get("content") or tag.get("href"))) for tag in tags)), None)


def _read(root: Tag, title: str, limits: str, judge: Judge | None, link: Link | None) -> Reading:
    simplify(root)
    samples = take_samples(root)
    text, figures = plain_text(root)
    problem = parse_text(re.sub(r"\n\n\(Sample \d+\)(?=\n\n\(Sample \d+\)|\Z)", "", text), copied=False)
    seconds, megabytes = find_limits(limits)
    guessed = [] if samples or problem.samples or judge else guess_samples(root)
    details = {
        "title": clip(title, 100) or problem.title,
        "samples": samples or problem.samples or guessed,
        "samples_read_by": "a guess from the page's layout" if guessed else None,
        "time_limit_seconds": seconds or problem.time_limit_seconds,
        "memory_limit_mb": megabytes or problem.memory_limit_mb,
    }
    return Reading(problem.model_copy(update=details), figures, judge, link)


def _atcoder(soup: BeautifulSoup, html: str, index: str | None) -> Reading:
    tasks: dict[str, tuple[str, Tag]] = {}
    for body in soup.select("#task-statement"):
        heading = body.find_previous(class_="h2")
        title = next(iter(heading.stripped_strings), "") if heading else ""
        tasks[title.partition(" ")[0].upper()] = title, body
    if len(tasks) > 1 and (index or "").upper() not in tasks:
        raise SeveralProblems("page", tasks)
    title, body = tasks[(index or "").upper()] if len(tasks) > 1 else next(iter(tasks.values()))
    limits = body.find_previous(string=re.compile("Time Limit|実行時間制限"))
    root = body.select_one(".lang-en") or body.select_one(".lang-ja") or body
    reading = _read(root, " ".join(title.split()), " ".join((limits or "").split()), Judge.ATCODER, _stated_link(soup))
    reading.problem = reading.problem.model_copy(update={"contest_ends_at": atcoder_contest_end(html)})
    return reading


def _cses(soup: BeautifulSoup, root: Tag) -> Reading:
    own = soup.select_one('.title-block a[href*="/task/"]')
    link = known_link(f"https://cses.fi{str(own['href']).removeprefix('https://cses.fi')}") if own else None
    limits = _text(root, ".task-constraints")
    for part in root.select(".task-constraints, title"):
        part.extract()
    return _read(root, _text(soup, ".title-block h1"), limits, Judge.CSES, link)


def _kattis(soup: BeautifulSoup, root: Tag) -> Reading:
    named = re.search(r"/problems/([\w.]+)/(?:submit|statistics|file)\b", str(soup))
    link = known_link(f"https://open.kattis.com/problems/{named[1]}") if named else None
    title = _text(soup, ".headline-wrapper h1, h1.book-page-heading, .problem-wrapper h1") or _text(soup, "h1")
    title = re.sub(r"^Problem [A-Z] ", "", title)
    interactive = "Sample Interaction" in root.get_text()
    for decoration in root.select(".illustration"):
        decoration.extract()
    reading = _read(root.extract(), title, " ".join(soup.get_text(" ").split()), Judge.KATTIS, link)
    if interactive:
        reading.problem = reading.problem.model_copy(update={"interactive": True})
    return reading


def _any_judge(soup: BeautifulSoup) -> Reading:
    link, title = _stated_link(soup), _text(soup, "title")
    limits = " ".join(soup.get_text(" ").split())
    root = (
        soup.select_one("#problem-statement, #problem-body, #problem_text")
        or soup.select_one("main, article")
        or soup.body
        or soup
    )
    for furniture in root.select("nav, footer, aside, select, textarea, title"):
        furniture.extract()
    if not root.find("pre") and not re.search(r"output|вывод|выходные", root.get_text(), re.IGNORECASE):
        raise Refusal(
            "That page holds no problem statement. It may have been saved before its text was loaded, or be a "
            "sign-in page. Send a PDF of the problem, or its text."
        )
    return _read(
        root,
        _text(root, "h1") or _text(soup, "#problem-name, .problem_title") or title,
        limits,
        link.judge if link else None,
        link,
    )
