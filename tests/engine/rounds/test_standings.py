"""The scoreboard's rules, and its forms."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bot.discord_bot import markup as discord_markup
from bot.rounds.replies import boards
from engine.rounds.organiser import tidy_name
from engine.rounds.round import Judgement, Phase, Place, Player, Round, RoundProblem, Rules, Submission
from engine.rounds.standings import standings, totals
from engine.rounds.store import Contest


def contest(entries, names=("a", "b", "c"), problems=2, phase=Phase.OVER, **rules):
    """Each entry is a member, a problem, a second and a status."""
    played = Round(
        name="R",
        place=Place(group="g", chat="c"),
        organiser="o",
        starts_at=0,
        seed=0,
        phase=phase,
        rules=Rules(minutes=60, **rules),
        problems=[RoundProblem(number=number, title="", readiness="ready") for number in range(problems)],
        members={name: Player(name=name, joined_at=0) for name in names},
    )
    same = {"name": "", "language": "c", "digest": ""}
    submissions = [
        Submission(number=n, user=user, problem=problem, sent_at=at, judgement=end and Judgement(status=end), **same)
        for n, (user, problem, at, end) in enumerate(entries, 1)
    ]
    return Contest(1, played, submissions, [], 0)


ENDS = st.sampled_from(["passed", "rejected", "compile_error", "unjudged", None])
ENTRIES = st.lists(
    st.tuples(st.sampled_from("abc"), st.integers(0, 1), st.integers(0, 3599), ENDS), unique_by=lambda x: x[2]
)


@given(ENTRIES)
def test_the_order_of_arrival_and_free_entries_change_nothing(entries):
    counted = sorted((each for each in entries if each[3] in ("passed", "rejected")), key=lambda each: each[2])
    expected = {user: [0, 0] for user in "abc"}
    done, wrong = set(), []
    for user, problem, at, end in counted:
        if end == "passed" and (user, problem) not in done:
            done.add((user, problem))
            expected[user][0] += 1
            expected[user][1] += at // 60 + 20 * wrong.count((user, problem))
        wrong.append((user, problem))
    assert {row.user: [row.solved, row.penalty] for row in standings(contest(entries), 0).rows} == expected


@given(ENTRIES)
def test_a_frozen_board_does_not_depend_on_later_verdicts(entries):
    def board(sent):
        return standings(contest(sent, phase=Phase.CODING, freeze_minutes=20), 3000)

    hidden = [(user, problem, at, end if at < 2400 else "rejected") for user, problem, at, end in entries]
    assert board(entries) == board(hidden) and board(entries).is_frozen


def test_a_reveal_counts_only_before_a_pass():
    played = contest([("a", 0, 60, "rejected"), ("a", 0, 600, "passed"), ("b", 0, 60, "rejected")], reveal_minutes=7)
    for revealed_at, penalty in ((100, 37), (700, 30)):
        played.submissions[0].revealed_at = played.submissions[2].revealed_at = revealed_at
        assert [row.penalty for row in standings(played, 0).rows] == [penalty, 0, 0]


def test_the_leaderboard_adds_up_the_rounds_that_each_played():
    rounds = [contest([("a", 0, 60, "passed")]), contest([("a", 1, 120, "passed"), ("b", 0, 0, "passed")])]
    assert [(x.user, x.solved, x.penalty, x.rounds) for x in totals(rounds)] == [("a", 2, 3, 2), ("b", 1, 0, 1)]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+7", "-x", "@a", "007", "1e5", "March 5", "TRUE", "＝1")),
        ("a;=1+1", "a;'=1+1"),
        *((name, name) for name in ('O"Neil, Jo', "Ада", "陈", "Marcus")),
    ],
)
def test_names_stay_text_in_the_csv(name, cell):
    played = contest([], [name])
    content = boards.as_csv(played, standings(played, 0)).files[0].content
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1][1] == cell


def test_a_name_is_one_line_that_cannot_reorder_its_neighbours():
    assert tidy_name(" \u202eabc\n\x00d\ud800 👩\u200d💻 ") == "abc d 👩\u200d💻"


def test_no_name_changes_the_size_of_the_picture_and_the_text_pages_hold_every_member():
    odd = ["W" * 60, "陈" * 60, "محمد " * 12, '#panic("x") $', "\\", "e" + "\u0301" * 59, "*_" * 30]
    sizes = []
    for names in (odd, "abcdefg"):
        played = contest([], names, problems=12)
        sizes.append(Image.open(io.BytesIO(boards.scoreboard(played, standings(played, 0)).files[0].content)).size)
    assert sizes[0] == sizes[1]

    played, start, text = contest([], [f"{'_' * 25}{number:03}" for number in range(100)]), 0, ""
    while start is not None:
        page = boards.as_text(played, standings(played, 0), start)
        text += discord_markup.render(page)
        start = int(page.buttons[0].action.split()[-1]) if page.buttons else None
    assert all(text.count(f"_{number:03}") == 1 for number in range(100))
