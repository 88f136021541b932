"""The answer to "Wrong verdict?"."""

from bot.chat.reply import Block, Reply
from engine import Review


def review_reply(review: Review) -> Reply:
    mend = "Tell whoever added this kit." if review.trusted else "A moderator can have new ones written with /kit drop."
    if not review.fault:
        cases = "\n".join(" → ".join(map(_on_one_line, (case.input, case.output))) for case in review.cases)
        notes = [f"{name}, in the model's words: {' '.join(note.split())}" for name, note in review.notes.items()]
        tested = (
            "The references passed a new test on the samples, this input and small ones, which cannot reveal a "
            f"misread statement. If anything above is wrong, the verdict may be too. {mend}"
        )
        return Reply(
            "The verdict stands, as far as I can check",
            blocks=[Block(f"Check these answers of {review.reference} by hand (/ ends a line)", cases)] * bool(cases),
            notes=[*notes, tested],
        )
    headline = "⚠️ The verdict is withdrawn" if review.withdraws else "The verdict stands, since it rests on a sample"
    rebuilt = mend if review.trusted else "They will be rewritten. Send your solution again."
    return Reply(headline, blocks=[Block("", review.fault)], notes=[f"The references failed a new test. {rebuilt}"])


def _on_one_line(text: str) -> str:
    return text.strip().replace("\n", " / ")
