"""A piece of a job that comes alone is kept until the rest arrives."""

import time
from dataclasses import replace

from bot.pieces import Draft

DRAFT_MINUTES = 30

_MOST_DRAFTS = 1000
_MOST_BYTES = 200 << 20

Key = tuple[str, str]  # the user and the chat


def _size(draft: Draft) -> int:
    problem = draft.problem
    parts = [problem.document or "", problem.companion or "", *problem.files]
    return sum(map(len, parts)) + len(draft.solution.content if draft.solution else b"")


class Drafts:
    """What each user has sent in each chat, in memory."""

    def __init__(self) -> None:
        self._kept: dict[Key, tuple[float, Draft]] = {}

    def keep(self, key: Key, draft: Draft) -> None:
        self.forget(key)
        self._kept[key] = time.monotonic() + 60 * DRAFT_MINUTES, draft
        while len(self._kept) > _MOST_DRAFTS or sum(_size(each) for _, each in self._kept.values()) > _MOST_BYTES:
            del self._kept[next(iter(self._kept))]

    def forget(self, key: Key) -> None:
        self._kept.pop(key, None)

    def is_waiting(self, key: Key) -> bool:
        return key in self._kept and time.monotonic() < self._kept[key][0]

    def complete(self, key: Key, new: Draft) -> Draft:
        if not self.is_waiting(key):
            return new
        _, old = self._kept[key]
        links = new.problem.link, old.problem.link
        # A whole new job must not inherit a link, which would then be bound to its statement.
        is_whole = new.solution and new.problem.has_statement
        same_problem = links[0] == links[1] or not (all(links) or is_whole)
        return replace(
            new,
            problem=new.problem.filled_from(old.problem) if same_problem else new.problem,
            solution=new.solution or old.solution,
            language=new.language or old.language,
            words=new.words + old.words,
        )
