"""Which round somebody means, and what they may see of it."""

import pytest
from bot.rounds.verdicts import sees_flags  # by its released name

from engine import Engine, Program, Refusal, Settings
from engine.rounds import Place, Round, RoundProblem, Rules, Submission
from engine.rounds.round import Judgement, Player

NOW = 100_000
HERE, THERE = (Place(group="t:group:1", chat="t:1", channel=channel) for channel in "12")
CODE = Program(name="a.py", language="python", source="print(1)")


@pytest.fixture
async def rounds():
    async with Engine(Settings(), clock=lambda: NOW) as engine:
        yield engine.rounds


async def stored(rounds, phase, starts_in, place=HERE, members=("t:2",), **rules):
    made = Round(
        name=phase,
        place=place,
        organiser="t:9",
        starts_at=NOW + starts_in,
        seed=0,
        phase=phase,
        rules=Rules(minutes=60, **rules),
        problems=[RoundProblem(number=1, title="Sum", readiness="ready", revision=1)],
        members={user: Player(name=user, joined_at=0) for user in members},
    )
    contest = await rounds.store.create(made)
    for user in members:
        await rounds.store.link(contest, user)
    return contest


async def test_a_number_reaches_a_round_from_its_group_and_in_private_only_for_its_people(rounds):
    contest = await stored(rounds, "scheduled", -60)
    for user, group in (("t:5", HERE.group), ("t:2", None), ("t:9", None)):
        assert await rounds.lookup.numbered(contest.id, user, group) is contest
    assert contest.round.phase == "coding"
    for number, user, group in ((contest.id, "t:5", None), (contest.id, "t:2", "t:group:2"), (99, "t:2", None)):
        with pytest.raises(Refusal, match="There is no round"):
            await rounds.lookup.numbered(number, user, group)


async def test_a_change_stays_in_its_channel_and_playing_goes_to_the_live_round(rounds):
    live, coming = await stored(rounds, "coding", -60, THERE), await stored(rounds, "scheduled", 600)
    assert await rounds.lookup.nearest("t:2", HERE) is coming
    assert await rounds.lookup.nearest("t:2", HERE, to_play=True) is live
    with pytest.raises(Refusal, match="Say which round"):
        await rounds.lookup.nearest("t:2", None)
    assert [await rounds.lookup.was_coding("t:2", at) for at in (NOW - 61, NOW, NOW + 9999)] == [False, True, True]


async def test_somebody_who_forgot_to_join_does_not_play_the_last_round(rounds):
    await stored(rounds, "over", -9000)
    await stored(rounds, "coding", -60, members=())
    with pytest.raises(Refusal, match="You have not joined coding"):
        await rounds.lookup.nearest("t:2", None, to_play=True)


async def test_problems_are_secret_before_the_start_and_flags_from_those_who_play(rounds):
    coming, over = await stored(rounds, "scheduled", 600), await stored(rounds, "over", -9000)
    with pytest.raises(Refusal, match="secret"):
        await rounds.open_booklet(coming)
    assert [sees_flags(coming, "t:2"), sees_flags(coming, "t:9"), sees_flags(over, "t:2")] == [False, True, True]


async def test_only_passing_code_is_shown_and_only_to_the_rounds_people_once_coding_has_ended(rounds):
    contest = await stored(rounds, "hacking", -3700, hack_minutes=30)
    same = {"user": "t:2", "problem": 1, "name": "a.py", "language": "python", "digest": ""}
    for number, status in enumerate(["rejected", "passed"], 1):
        entry = Submission(number=number, sent_at=NOW - 600, judgement=Judgement(status=status, revision=1), **same)
        await rounds.store.add(contest, entry, CODE)
    rejected, passed = contest.submissions
    assert await rounds.passing_code(contest, passed) == CODE
    assert await rounds.all_passing_code(contest) == [(passed, CODE)]
    with pytest.raises(Refusal, match="not one that passes"):
        await rounds.passing_code(contest, rejected)
    await rounds.require_reader(contest, "t:9")
    with pytest.raises(Refusal, match="have not joined"):
        await rounds.require_reader(contest, "t:5")
    with pytest.raises(Refusal, match="not in a hack phase"):
        await rounds.all_passing_code(await stored(rounds, "coding", -60, THERE, hack_minutes=30))
