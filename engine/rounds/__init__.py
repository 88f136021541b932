"""Practice rounds: timed contests judged on tests that kits make.

`Engine.rounds` is a `Rounds`, through which every change is made. The rest of `__all__` is data, to be read only.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from engine.rounds.round import (
    Attack,
    Hack,
    Origin,
    Phase,
    Place,
    Readiness,
    Round,
    RoundProblem,
    Rules,
    Status,
    Submission,
)
from engine.rounds.store import Contest

if TYPE_CHECKING:
    from engine.rounds.hacks import SEEDS
    from engine.rounds.problem_set import MAX_PACKAGE_BYTES, MOST_PROBLEMS, Offer
    from engine.rounds.service import Breaker, Rounds
    from engine.rounds.standings import ATTEMPT_MINUTES, Cell, Row, Standings
else:
    # Every terminal command runs this file, and starts sooner without these modules.
    _LAZY = {
        "SEEDS": "hacks",
        **dict.fromkeys(["MAX_PACKAGE_BYTES", "MOST_PROBLEMS", "Offer"], "problem_set"),
        **dict.fromkeys(["Breaker", "Rounds"], "service"),
        **dict.fromkeys(["ATTEMPT_MINUTES", "Cell", "Row", "Standings"], "standings"),
    }

    def __getattr__(name: str) -> object:
        if name in _LAZY:
            return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
        if name.isidentifier() and find_spec(f"{__name__}.{name}"):  # a module, perhaps by its released name
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "ATTEMPT_MINUTES",
    "MAX_PACKAGE_BYTES",
    "MOST_PROBLEMS",
    "SEEDS",
    "Attack",
    "Breaker",
    "Cell",
    "Contest",
    "Hack",
    "Offer",
    "Origin",
    "Phase",
    "Place",
    "Readiness",
    "Round",
    "RoundProblem",
    "Rounds",
    "Row",
    "Rules",
    "Standings",
    "Status",
    "Submission",
]
