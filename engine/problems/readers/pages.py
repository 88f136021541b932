"""A page of any site, as served or as a browser saved it."""

import re

from engine.common.errors import Refusal
from engine.problems.html.page import Page
from engine.problems.links import first_known_link
from engine.problems.parsed import SEND_STATEMENT
from engine.problems.readers.reading import Reading
from engine.problems.sites import SITES


def is_challenge(html: str) -> bool:
    return "_cf_chl_opt" in html or "<title>Just a moment" in html


def parse_page(html: str, index: str | None) -> Reading:
    """`index` picks one problem of a whole contest's page."""
    page = Page.parse(html)
    site = next((site for site in SITES if site.recognises(page)), None)
    # Behind a browser check, a real page may carry the check's script too.
    if is_challenge(html) and not (site and site.turns_bots_away):
        raise Refusal(f"That page is a browser check, not the problem. {SEND_STATEMENT}")
    return Reading.of(site, site.read_page(page, index)) if site else _any_site(page)


def _any_site(page: Page) -> Reading:
    link, title, limits = first_known_link(page.stated_addresses()), page.text("title"), page.whole_text()
    root = (
        page.soup.select_one("#problem-statement, #problem-body, #problem_text")
        or page.soup.select_one("main, article")
        or page.soup.body
        or page.soup
    )
    for furniture in root.select("nav, footer, aside, select, textarea, title"):
        furniture.extract()
    if not root.find("pre") and not re.search(r"output|вывод|выходные", root.get_text(), re.IGNORECASE):
        raise Refusal(
            "That page holds no problem statement. It may have been saved before its text was loaded, or be a "
            "sign-in page. Send a PDF of the problem, or its text."
        )
    title = page.text("h1", root) or page.text("#problem-name, .problem_title") or title
    problem, figures = page.read(root, title, limits, may_guess=link is None)
    return Reading(problem, figures, link.site if link else None, link)
