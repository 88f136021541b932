"""Codeforces problem pages, as served or as a browser saved them."""

import re

from bs4 import BeautifulSoup, Tag

from engine.common.errors import Refusal
from engine.core.problem import Problem, Sample, says_interactive
from engine.problems.links import Judge, Link, known_link
from engine.problems.markup import plain_text, preformatted, simplify
from engine.problems.parsed import Reading, SeveralProblems

_CONTEST = re.compile(r"(/group/\w+)?/(contest|gym)/\d+(?=/(submit|standings|status)|/?$)")
# A virtual participant is shown a running contest that ended long ago.
_PHASES = {
    "over": "Finished|Virtual [Pp]articipation|Виртуальное участие|Закончено|Завершено",
    "running": "is running|Соревнование ид[её]т",
}


def recognises(soup: BeautifulSoup) -> bool:
    return bool(_bodies(soup))


def parse_page(soup: BeautifulSoup, index: str | None) -> Reading:
    """`index` picks a problem on a contest's page, and must match on any page."""
    found = {_index(body): body for body in _bodies(soup)}
    if index is None and len(found) > 1:
        raise SeveralProblems("page", found)
    if index is not None and index.upper() not in found:
        raise Refusal(f"That page holds problem {', '.join(found)}, not {index}. Send the page of {index}.")
    index = index.upper() if index else next(iter(found))
    reading = _parse(found[index].extract())
    said = " ".join(phase.get_text() for phase in soup.select(".contest-state-phase, .contest-state-regular"))
    phase = next((name for name, words in _PHASES.items() if re.search(words, said)), None)
    problem = reading.problem.model_copy(update={"contest_phase": phase})
    return Reading(problem, reading.figures, Judge.CODEFORCES, _own_link(soup, index), index)


def _own_link(soup: BeautifulSoup, index: str) -> Link | None:
    """The contest's menu and sidebar name it. Other links, such as a notice of a coming round, do not count."""
    for anchor in soup.select(".second-level-menu a[href], #sidebar th a[href]"):
        if found := _CONTEST.search(str(anchor["href"])):
            return known_link(f"https://codeforces.com{found[0]}/problem/{index}")
    return None


def _bodies(soup: BeautifulSoup) -> list[Tag]:
    headers = [limit.parent for limit in soup.select(".header > .time-limit")]
    return [header.parent for header in headers if header and header.parent and header.select_one(".title")]


def _header_text(body: Tag, name: str) -> str:
    element = body.select_one(f".header > .{name}")
    if element is None:
        return ""
    for label in element.select(".property-title"):
        label.decompose()
    return " ".join(element.get_text().split())


def _index(body: Tag) -> str:
    return _header_text(body, "title").partition(".")[0].upper()


def _number(text: str) -> float | None:
    found = re.search(r"\d+(?:[.,]\d+)?", text)
    return float(found[0].replace(",", ".")) if found else None


def _parse(body: Tag) -> Reading:
    title = _header_text(body, "title")
    seconds, megabytes = (_number(_header_text(body, name)) for name in ("time-limit", "memory-limit"))
    streams = [_header_text(body, name).lower() for name in ("input-file", "output-file")]
    inputs, outputs = (body.select(f".sample-test .{side} pre") for side in ("input", "output"))
    samples = [
        Sample(input=preformatted(given), output=preformatted(wanted))
        for given, wanted in zip(inputs, outputs, strict=False)
    ]
    sections = {heading.get_text().strip() for heading in body.select(".section-title")}
    for part in body.select(".header, .sample-tests"):
        part.extract()
    simplify(body)
    statement, figures = plain_text(body)
    problem = Problem(
        title=title,
        statement=statement,
        samples=samples,
        time_limit_seconds=seconds,
        memory_limit_mb=int(megabytes) if megabytes else None,
        interactive=bool(sections & {"Interaction", "Протокол взаимодействия"}) or says_interactive(statement),
        uses_files=any(stream and not re.search("standard|std|стандарт", stream) for stream in streams),
    )
    return Reading(problem, figures)
