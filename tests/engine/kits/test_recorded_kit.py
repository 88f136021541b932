"""A kit as a model wrote it, with a checker, in real boxes."""

from tests.helpers import EXAMPLES, check, recorded, sides


async def test_another_valid_answer_is_right_and_an_invalid_one_is_not(models, quick_backend):
    models.play(*recorded("split-the-coins"))
    statement, right, wrong = [
        (EXAMPLES / "split-the-coins" / name).read_text() for name in ("problem.txt", "right.py", "wrong.py")
    ]
    assert (await check(right, statement=statement, tests=60)).outcome == "none_found"
    result = await check(wrong, statement=statement)
    assert (result.outcome, result.input) == ("counterexample", "1\n4 3 9\n")
    assert result.other_answers_valid
    assert sides(models) == "AB", "the kit is stored"
