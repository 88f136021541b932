"""What an announcement was about, in a few characters. It is made again when its fingerprint changes.

Fingerprints are stored with the round, so one that is worked out differently repeats its announcement in every round
under way. They are made from the round's data and never from a reply, which can therefore be reworded freely. The
words in this file are shown to nobody, and must stay as they are.
"""

import hashlib

from engine.common.texts import clip
from engine.rounds import Contest, Phase, Round, Standings, Status, Submission

_PHASES = {
    Phase.SCHEDULED: "Not begun",
    Phase.CODING: "Running",
    Phase.HACKING: "Hack phase",
    Phase.CHECKING: "Last checks",
    Phase.OVER: "Final",
}
_STATUSES: dict[Status | None, str] = {Status.PASSED: "counts as a pass", Status.REJECTED: "is rejected"}


def plan(played: Round) -> str:
    return _digest(played.name, played.starts_at, played.rules)


def problems(played: Round) -> str:
    return _digest([each.number for each in played.open_problems])


def podium(table: Standings, places: int) -> str:
    return _digest([(row.rank, row.score) for row in table.rows if row.rank <= places])


def board(played: Round, table: Standings) -> str:
    frozen = f"Frozen at minute {(played.freezes_at - played.starts_at) / 60:.0f}"
    return _digest(played.name, frozen if table.is_frozen else _PHASES[played.phase], played.rules.hack_minutes, table)


def readiness(played: Round, has_trouble: bool) -> str:
    """Only the start of a stored note counts, since its end may hold a time that changes with every try."""
    return _digest([(x.readiness, x.revision, x.notes[:1] and x.notes[0][:40]) for x in played.problems], has_trouble)


def flag(contest: Contest, submission: Submission) -> str:
    played, reasons = contest.round, "; ".join(contest.reasons_to_flag(submission))
    whose = f"{played.letter(submission.problem)}, by {clip(played.members[submission.user].name, 24)}"
    status = _STATUSES.get(submission.status, "was not judged")
    return _digest(f"⚑ Solution {submission.number} ({whose}) {status}. {reasons}".rstrip(".") + ".")


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
