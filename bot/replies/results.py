"""A job's result as a reply."""

from bot.chat.reply import Block, File, Reply, notice
from engine import Outcome, Result, input_picture

SYMBOLS = {
    Outcome.COUNTEREXAMPLE: "❌",
    Outcome.NONE_FOUND: "🔍",
    Outcome.UNCONFIRMED: "⚠️",
    Outcome.COMPILE_ERROR: "🛠️",
}
_GLANCE_CHARACTERS = 8


def reply_to(result: Result, solution_name: str) -> Reply:
    if result.outcome is Outcome.ERROR:
        return notice(result.message)
    blocks = [Block("", result.detail)] * bool(result.detail)
    if result.input is not None:
        blocks.append(Block("Input", result.input, file="input.txt"))
    # The references are in the evidence.
    files = [File("evidence.zip", result.evidence, spoiler=True)] if result.evidence else []
    if picture := input_picture(result):
        files.insert(0, File("input.png", picture, is_picture=True))
    return Reply(
        lead=result.progress,
        headline=f"{SYMBOLS[result.outcome]} {result.headline}",
        subject=" · ".join(filter(None, [solution_name, result.problem_title])),
        blocks=blocks + _outputs(result),
        notes=[*filter(None, [result.input_summary]), *result.notes, *result.warnings],
        files=files if result.input is not None else [],
    )


def _outputs(result: Result) -> list[Block]:
    expected, actual, difference = result.expected, result.actual, result.difference
    blocks = [] if expected is None else [Block(result.expected_title, expected, file="expected.txt")]
    blocks += [] if actual is None else [Block("Your output", actual, file="output.txt")]
    if difference is None or all(_is_one_short_word(block.text) for block in blocks):
        return blocks
    theirs, yours = blocks
    row = yours.text.count("\n", 0, difference.actual) + 1
    if difference.actual >= len(yours.text.rstrip()):
        where = " (it ends too early)" * bool(yours.text.strip())
    else:
        where = f" (first difference on line {row})" * (row > 1)
    return [
        theirs._replace(mark=difference.expected),
        yours._replace(title=yours.title + where, mark=difference.actual),
    ]


def _is_one_short_word(text: str) -> bool:
    return len(text.strip()) <= _GLANCE_CHARACTERS and len(text.split()) == 1
