"""A round's announcements are made once, and what is stored about them is what the first release stored."""

import asyncio

import pytest

from bot.rounds.practice import Practice
from engine import Engine, Problem, Settings
from engine.common.concurrency import stop
from engine.rounds import Place, Round, RoundProblem, Rules, Submission
from engine.rounds.round import Judgement, Materials, Player

# What the first release left in `Round.said` for the round below.
PRIVATELY = {"readiness": "b22ff738c297", "flag 1": "0660e497a55b", "flag 2": "b119023b84d2", "flag 3": "965dcee59282"}
PRIVATELY |= {"verdict t:2 1": "unjudged None", "verdict t:2 2": "rejected None", "verdict t:2 3": "passed None"}
INVITED = PRIVATELY | {"invitation": "b775ec21cc8d"}
BEGUN = INVITED | {"plan": "b775ec21cc8d", "problems": "336e5cbac721", "revision 1": "1", "display": "t:1"}
WITH_FREEZE = {"invitation": "a1db73fd0f9a", "plan": "a1db73fd0f9a"}
RELEASED = {
    "scheduled": (8, INVITED),
    "coding": (11, BEGUN | {"board": "c699a9b32822", "warning": "3600.0"}),
    "frozen": (11, BEGUN | WITH_FREEZE | {"board": "a0454186c008", "warning": "3600.0"}),
    "hacking": (11, BEGUN | {"board": "8c5fe1caa6da", "hacking": "3600.0"}),
    "checking": (11, BEGUN | {"board": "70f037106060", "end": ""}),
    "over": (12, BEGUN | {"board": "813bb444c799", "end": "", "final": "036b8ea14dd1"}),
}
NOW = 3000


class RecordingOutbox:
    platform = "t"

    def __init__(self):
        self.sent = []

    async def post(self, chat, channel, reply):
        self.sent.append(reply)
        return ["t:1"]

    async def tell(self, user, reply):
        return await self.post(user, "", reply)

    async def display(self, chat, channel, reply, over):
        return (await self.post(chat, channel, reply))[0]


async def stored_round(engine, state, said):
    """One member with three solutions, each flagged for another reason."""
    problem = RoundProblem(number=1, title="Sum", readiness="ready", revision=1, notes=["It has no large tests."])
    made = Round(
        name="Friday",
        place=Place(group="t:group:1", chat="t:1"),
        organiser="t:9",
        starts_at=0,
        seed=0,
        phase="coding" if state == "frozen" else state,
        rules=Rules(minutes=60, freeze_minutes=20 * (state == "frozen")),
        problems=[problem],
        members={"t:2": Player(name="Ada", joined_at=0)},
        said=said,
    )
    contest = await engine.rounds.store.create(made)
    await engine.rounds.store.put_materials(contest, problem, Materials(problem=Problem(title="Sum", statement="Add.")))
    judgements = [
        Judgement(status="unjudged", detail="No answer was confirmed.", revision=1),
        Judgement(status="rejected", doubts=["a rerun passed"], revision=1),
        Judgement(status="passed", doubts=["a rerun passed"], revision=1),
    ]
    same = {"user": "t:2", "problem": 1, "name": "a.c", "language": "c", "digest": ""}
    for number, judgement in enumerate(judgements, 1):
        contest.submissions.append(Submission(number=number, sent_at=60 * number, judgement=judgement, **same))
    return contest


async def announce(state, said):
    """Return the replies and `Round.said`, once it has every topic that is due."""
    async with Engine(Settings(), clock=lambda: NOW) as engine:
        contest, outbox = await stored_round(engine, state, said), RecordingOutbox()
        announcing = asyncio.create_task(Practice(engine).announce(outbox))
        try:
            async with asyncio.timeout(60):
                await engine.rounds.members.until(lambda: contest.round.said.keys() >= RELEASED[state][1].keys())
        finally:
            await stop(announcing)
        return outbox.sent, contest.round.said


@pytest.mark.parametrize("state", RELEASED)
async def test_what_was_said_is_stored_as_it_was_released(state):
    sent, said = await announce(state, {})
    assert (len(sent), said) == RELEASED[state]


async def test_new_wording_repeats_nothing(monkeypatch):
    monkeypatch.setattr("bot.rounds.replies.boards.state", lambda *_: "In other words")
    monkeypatch.setattr("bot.rounds.replies.verdicts.flag", lambda _, each: f"Look at number {each.number}.")
    before = {topic: said for topic, said in RELEASED["coding"][1].items() if topic not in ("flag 3", "board")}
    sent, said = await announce("coding", before)
    assert sorted(reply.subject or reply.notes[0] for reply in sent) == ["In other words", "Look at number 3."]
    assert said == RELEASED["coding"][1]


async def test_a_post_that_gets_through_ends_the_trouble_with_the_channel():
    _, said = await announce("scheduled", {"trouble": "The topic is closed."})
    assert "trouble" not in said
