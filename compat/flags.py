"""A rule about a round's flags, which was released as a function of the bot's."""

from engine.rounds import Contest


def sees_flags(contest: Contest, user: str) -> bool:
    return contest.shows_flags_to(user)
