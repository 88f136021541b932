"""A whole site, as a contributor would write one. `test_sites.py` adds it to a copy of the engine."""

import re

from engine.problems.parsed import Parsed
from engine.problems.sites.site import ContestState, ProblemLink, Site


class Toy(Site):
    name = "Toy"
    domain = "toy.example"
    example_link = "https://toy.example/task?id=1"
    ignores_case = True
    forbids_help_in_contests = True

    def link(self, host, path, query):
        found = re.search(r"\bid=(\d+)", query) if path == "/task" else None
        return ProblemLink(f"https://{host}/task?id={found[1]}", host, self, found[1], found[1]) if found else None

    def expand_name(self, word, is_whole_text):
        return f"https://toy.example/task?id={word[4:]}" if re.fullmatch(r"toy#\d+", word) else None

    def page_address(self, link):
        return f"{link.url}&print=1"

    def recognises(self, page):
        return page.has("#toy-task")

    def read_page(self, page, letter):
        problem, figures = page.read(page.element("#toy-task"), page.text(".name"), page.text(".limits"))
        return Parsed(problem, figures, page.stated_addresses())

    def contest_address(self, link):
        return f"https://toy.example/state/{link.contest}"

    def read_contest(self, answer, link, now):
        return ContestState(running=answer == b"running")
