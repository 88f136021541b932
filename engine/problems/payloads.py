"""Problems as JSON: Competitive Companion's payload, and CodeChef's API."""

import json
import re
from typing import Any

from bs4 import BeautifulSoup

from engine.common.errors import Refusal
from engine.core.problem import Problem, Sample
from engine.core.snippets import unfenced
from engine.problems.links import LINK, Judge, known_link, parse_link
from engine.problems.markup import plain_text, simplify
from engine.problems.parsed import FIGURE_MARK, Figure, Reading
from engine.problems.pasted import parse_text

_SECTIONS = {"statement": "", "inputFormat": "Input", "outputFormat": "Output", "constraints": "Constraints"}


def parse_json(document: str) -> Reading:
    try:
        payload = json.loads(unfenced(document).code)
        if "problem_code" in payload:
            return _codechef(payload)
        return _companion(payload.get("result", payload))
    except json.JSONDecodeError as error:
        raise Refusal(f"That is not valid JSON: {error}.") from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise Refusal("That JSON is not a whole problem from Competitive Companion or CodeChef.") from None


def _positive(value: Any, unit: float = 1) -> float | None:
    return float(value) / unit if value and 0 < float(value) < 1e9 else None


def _companion(payload: dict[str, Any]) -> Reading:
    """It has samples and limits, and no statement."""
    url, memory = payload.get("url") or "", _positive(payload.get("memoryLimit"))
    problem = Problem(
        title=payload["name"],
        statement="",
        samples=[Sample(input=test["input"], output=test["output"]) for test in payload["tests"]],
        time_limit_seconds=_positive(payload.get("timeLimit"), 1000),
        memory_limit_mb=int(memory) if memory else None,
        interactive=bool(payload.get("interactive")),
        uses_files=any(payload.get(side, {}).get("type") in ("file", "regex") for side in ("input", "output")),
    )
    link = parse_link(url) if LINK.fullmatch(url.rstrip("/")) else None
    return Reading(problem, judge=link.judge if link else None, link=link)


def _codechef(payload: dict[str, Any]) -> Reading:
    """Where the components are filled in, the body holds only the site's template. Both are Markdown."""
    parts = payload.get("problemComponents") or {}
    tests = [test for test in parts.get("sampleTestCases") or [] if not test.get("isDeleted")]
    figures: list[Figure] = []
    if parts.get("statement"):
        sections = [
            f"{name}\n{parts[key]}"
            for key, name in _SECTIONS.items()
            if parts.get(f"{key}State", True) and parts.get(key)
        ]
        sections += [f"Subtasks\n{parts['subtasks']}"] if parts.get("subtasksState") else []
        sections += [
            f"Explanation of sample {n}\n{t['explanation']}" for n, t in enumerate(tests, 1) if t.get("explanation")
        ]
        text = "\n\n".join(sections)
    elif re.search(r"<(p|h3|pre)>", text := payload["body"]):
        soup = BeautifulSoup(text, "html.parser")
        simplify(soup)
        text, figures = plain_text(soup)

    def mark(found: re.Match[str]) -> str:
        figures.append(Figure(found[1] or found[2]))
        return FIGURE_MARK

    if not figures:
        text = re.sub(r"""!\[[^\]]*\]\(([^()\s]+)[^()]*\)|<img[^<>]*src=["']([^"']+)[^<>]*>""", mark, text)
    problem = parse_text(re.sub(r"<sup>(.*?)</sup>", r"^{\1}", text), copied=False)
    details = {
        "title": str(payload["problem_name"]),
        "samples": [Sample(input=test["input"], output=test["output"]) for test in tests] or problem.samples,
        "time_limit_seconds": _positive(payload.get("max_timelimit")),
        "memory_limit_mb": 1536,
    }
    link = known_link(f"https://www.codechef.com/problems/{payload['problem_code']}")
    return Reading(problem.model_copy(update=details), figures, Judge.CODECHEF, link)
