"""Find the trees and graphs in a failing input, if they are small enough to take in at a glance."""

import contextlib
import re

from engine.common.errors import KitFault
from engine.core.result import Graph
from engine.judge.judge import Judge

_MOST_CHARACTERS = 2000
_MOST_GRAPHS = 4
_MOST_VERTICES = 24
_MOST_EDGES = 40


async def graphs_of(judge: Judge, text: str | None) -> list[Graph]:
    if text is None or len(text) > _MOST_CHARACTERS:
        return []
    about_trees = bool(judge.problem and re.search(r"\btrees?\b|\bдерев", judge.problem.statement, re.IGNORECASE))
    for form in judge.kit.formats:
        with contextlib.suppress(KitFault):
            graphs = await form.graphs(text, about_trees)
            small = all(0 < each.vertices <= _MOST_VERTICES and len(each.edges) <= _MOST_EDGES for each in graphs)
            if 0 < len(graphs) <= _MOST_GRAPHS and small:
                return graphs
    return []
