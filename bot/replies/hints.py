"""Hints as replies, one step each. Every step says what was checked."""

from bot.chat.reply import File, Reply, Spoiler
from engine import Hints, Invariant
from engine.common.texts import count

STEPS = 3


def steps_in(hints: Hints) -> int:
    """With no working patch there is nothing after the nudge."""
    return STEPS if hints.patch else 1


def hint_reply(hints: Hints, step: int) -> Reply:
    return (_nudge, _invariant, _patch)[step - 1](hints)


def _nudge(hints: Hints) -> Reply:
    note = f"Unchecked: these are a model's words ({hints.model})."
    if not hints.patch:
        note += f" Doubt them: its patch was dropped, since {hints.patch_fault}. There are no further hints."
    return Reply(f"💡 Hint 1 of {steps_in(hints)}: a nudge", spoilers=[Spoiler(hints.nudge)], notes=[note])


def _invariant(hints: Hints) -> Reply:
    headline, invariant = f"💡 Hint 2 of {STEPS}: what should hold", hints.invariant
    if invariant is None:
        return Reply(headline, notes=[f"The model's invariant was dropped, since {hints.invariant_fault}."])
    spoilers = [
        Spoiler(f"{invariant.when.capitalize()} line {invariant.line}: {invariant.words}"),
        Spoiler(f"assert({invariant.condition})", is_code=True),
        Spoiler(_trace(invariant), is_code=True),
    ]
    note = (
        "Checked: the assertion fails on this input, and holds in a patched solution on it and in a new search of "
        f"{count(invariant.tests, 'test')}. The values are from a real run. The wording is the model's."
    )
    visits = " VISITS counts how often that place has been reached." * ("VISITS" in invariant.condition)
    return Reply(headline, spoilers=spoilers, notes=[note + visits])


def _trace(invariant: Invariant) -> str:
    lines, last = [], 0
    for step in invariant.steps:
        values = ", ".join(f"{name} = {value}" for name, value in zip(invariant.watched, step.values, strict=False))
        lines += ["…"] * (step.visit > last + 1)
        lines.append(f"{'✓' if step.holds else '✗'} step {step.visit:,}{': ' * bool(values)}{values}")
        last = step.visit
    return "\n".join(lines)


def _patch(hints: Hints) -> Reply:
    assert hints.patch
    diff, tests = hints.patch.diff, count(hints.patch.tests, "test")
    return Reply(
        f"💡 Hint 3 of {STEPS}: a patch",
        spoilers=[Spoiler(diff, is_code=True)],
        notes=[f"Checked: with it, your solution passes this input and a new search of {tests}. That is no proof."],
        files=[File("patch.diff", f"--- solution\n+++ solution\n{diff}\n".encode(), spoiler=True)],
    )
