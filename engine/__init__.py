"""Is this solution wrong, on what smallest input, and how sure are we?"""

import moves
from engine.common.errors import Refusal
from engine.core.kit import Comparison, Part
from engine.core.problem import Problem
from engine.core.program import Program
from engine.core.request import ProblemSource, Request
from engine.core.result import Outcome, Result, Verdict
from engine.core.settings import Settings
from engine.jobs.queue import Job
from engine.service import Engine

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
