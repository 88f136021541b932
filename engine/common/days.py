"""Quotas and budgets run from one midnight UTC to the next."""

from collections.abc import Callable

Clock = Callable[[], float]  # Unix seconds

DAY = 86_400


def midnight(now: float) -> float:
    return now - now % DAY


def duration(seconds: float) -> str:
    hours, minutes = divmod(int(seconds + 59) // 60, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def more_come(now: float) -> str:
    return f"More come at 00:00 UTC, in {duration(midnight(now) + DAY - now)}."
