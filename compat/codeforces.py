"""The functions that read a Codeforces page before it was a `Site`."""

from bs4 import BeautifulSoup

from engine.problems.html.page import Page
from engine.problems.readers.reading import Reading
from engine.problems.sites.codeforces import Codeforces


def recognises(soup: BeautifulSoup) -> bool:
    return Codeforces().recognises(Page(soup, str(soup)))


def parse_page(soup: BeautifulSoup, index: str | None) -> Reading:
    return Reading.of(Codeforces(), Codeforces().read_page(Page(soup, str(soup)), index))
