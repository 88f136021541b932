"""Codeforces and AtCoder forbid this help during a contest."""

import asyncio
import json
from datetime import UTC, datetime
from typing import NamedTuple

from engine.common.days import Clock, duration
from engine.common.errors import Refusal
from engine.core.problem import Problem
from engine.problems.fetcher import CONTEST, Fetcher, NotFetched
from engine.problems.links import Judge, Link, parse_link
from storage import Documents

_UNKNOWN = "I could not find out whether this problem's contest is running. Use me only for practice."


class _State(NamedTuple):
    running: bool
    ends_at: datetime | None = None


class Contests:
    def __init__(self, fetcher: Fetcher, finished: Documents, clock: Clock) -> None:
        self._fetcher, self._finished, self._clock = fetcher, finished, clock

    async def require_over(self, problem: Problem) -> str | None:
        """Raise Refusal if its contest is running. Return a caveat if that cannot be found out."""
        if problem.link is None:
            return None if problem.contest_phase == "over" else _UNKNOWN
        link = parse_link(problem.link)
        if link.judge not in (Judge.CODEFORCES, Judge.ATCODER):
            return None
        key = f"{link.judge} {link.contest}"
        if await self._finished.get(key):
            return None
        stated = self._until(problem.contest_ends_at) if problem.contest_ends_at else None
        state = stated or await self._ask_judge(link)
        if state and not state.running and not stated:  # a page may be anybody's
            await self._finished.put(key, "true")
        if state is None and problem.contest_phase is None:
            return _UNKNOWN
        if state.running if state else problem.contest_phase == "running":
            raise Refusal(
                f"This problem's contest is not over, and {link.judge} forbids this help until it is. "
                f"{self._when(state)}"
            )
        return None

    def _until(self, ends_at: datetime) -> _State:
        return _State(ends_at.timestamp() > self._clock(), ends_at)

    def _when(self, state: _State | None) -> str:
        if state is None or state.ends_at is None:
            return "I could not find out when it ends. Afterwards, send the page again, newly saved."
        left = duration(max(1, state.ends_at.timestamp() - self._clock()))
        return f"It ends at {state.ends_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC, in {left}. Send it again then."

    async def _ask_judge(self, link: Link) -> _State | None:
        if link.contest is None or "/group/" in link.url:  # no public list has a group's contests
            return None
        try:
            if link.judge is Judge.CODEFORCES:
                url = f"https://codeforces.com/api/contest.list?gym={str('/gym/' in link.url).lower()}"
                return await asyncio.to_thread(_listed, await self._fetcher.get(url, CONTEST), int(link.contest))
            from engine.problems.pages import atcoder_contest_end  # its libraries are slow to import

            page = await self._fetcher.get(f"https://atcoder.jp/contests/{link.contest}", CONTEST)
            ends_at = atcoder_contest_end(page.decode(errors="replace"))
            return self._until(ends_at) if ends_at else None
        except NotFetched:
            return None


def _listed(answer: bytes, number: int) -> _State | None:
    try:
        contest = next(each for each in json.loads(answer)["result"] if each["id"] == number)
        start = contest.get("startTimeSeconds")
        ends_at = datetime.fromtimestamp(start + contest["durationSeconds"], UTC) if start else None
        return _State(contest["phase"] in ("BEFORE", "CODING"), ends_at)
    except (KeyError, TypeError, ValueError, StopIteration):
        return None
