"""Is this solution wrong, on what smallest input, and how sure are we?"""

import moves
from engine.errors import Refusal
from engine.jobs import Job
from engine.kits.kit import Comparison, Part
from engine.problems.problem import Problem
from engine.programs import Program
from engine.request import ProblemSource, Request
from engine.results import Outcome, Result, Verdict
from engine.service import Engine
from engine.settings import Settings

moves.attach(__name__)

__all__ = [
    "Comparison",
    "Engine",
    "Job",
    "Outcome",
    "Part",
    "Problem",
    "ProblemSource",
    "Program",
    "Refusal",
    "Request",
    "Result",
    "Settings",
    "Verdict",
]
