"""The enum that stood for a site, and the links and readings that held it as `judge`."""

import inspect
from enum import StrEnum
from functools import wraps
from typing import Any

from engine.problems.readers import reading
from engine.problems.sites import SITES, site_of
from engine.problems.sites.site import ProblemLink, Site


class Judge(StrEnum):
    CODEFORCES = "Codeforces"
    ATCODER = "AtCoder"
    CSES = "CSES"
    KATTIS = "Kattis"
    CODECHEF = "CodeChef"


def judge_of(host: str) -> Judge | None:
    return _member(site_of(host))


def _member(site: Site | None) -> Judge | None:
    """A site that was added since has none, as when it was unknown."""
    return next((member for member in Judge if site and member == site.name), None)


def _site(given: Site | str | None) -> Site | None:
    return {site.name: site for site in SITES}[given] if isinstance(given, str) else given


def _taking_judge(owner: Any) -> Any:
    """The class is adapted in place, so that a program's own objects equal those that the engine makes."""
    initialise, signature = owner.__init__, inspect.signature(owner.__init__)

    @wraps(initialise)
    def adapter(*arguments: Any, **keywords: Any) -> None:
        if "judge" in keywords:  # `dataclasses.replace` passes the old site beside it
            keywords["site"] = keywords.pop("judge")
        given = signature.bind(*arguments, **keywords).arguments
        initialise(**{**given, "site": _site(given.get("site"))})

    parameters = [each.replace(name="judge") if name == "site" else each for name, each in signature.parameters.items()]
    owner.__init__ = adapter
    owner.__init__.__signature__ = signature.replace(parameters=parameters)
    return owner


judge = property(lambda holder: _member(holder.site), lambda holder, given: setattr(holder, "site", _site(given)))
Link = _taking_judge(ProblemLink)
Reading = _taking_judge(reading.Reading)
