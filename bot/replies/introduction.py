"""`/start` and `/help`."""

from bot.chat.reply import Block, Reply
from engine import Settings
from engine.intake import supported_files

SUMMARIES = {
    "stress": "Find the smallest input that breaks your solution",
    "retry": "Test a fix on the problem of your last job",
    "practice": "Run a timed round for this group, or see its scoreboard",
    "submit": "Send a solution to a practice round, privately",
    "hack": "In a round's hack phase: see the passing solutions, or try to break one",
    "leaderboard": "This group's totals over its practice rounds",
    "history": "Your earlier results, with their evidence",
    "quota": "What you have left today, and when it resets",
    "cancel": "Stop your running or queued job",
    "forget": "Delete your code and results",
    "tie": "Share this group's problems, kits and settings with our private chat",
    "untie": "Stop sharing a group's problems, kits and settings with our private chat",
    "settings": "This group's channels, privacy, hints and quota",
    "kit": "For moderators: add, view, replace or prepare kits, or say what a link stands for",
    "help": "How to use this bot",
}
_EXAMPLES = {
    "discord": ("For example", "/stress problem: 1790E solution: sol.cpp", "Or send me the link and the file here."),
    "telegram": ("For example, send sol.cpp with this caption", "/stress 1790E", "Or reply with that to a file."),
}


def provider_notice(settings: Settings) -> str | None:
    if not settings.model_provider:
        return None
    cases = ["you press Hint"] * settings.hints + ["the first search finds nothing"] * settings.targeted_requests
    code = f"Your code goes there only if {' or '.join(cases)}." if cases else "Your code never does."
    return f"The statement goes to {settings.model_provider}. {code} /forget deletes what I keep of yours."


def introduction(platform: str, settings: Settings) -> Reply:
    title, example, other_way = _EXAMPLES[platform]
    return Reply(
        headline="I find the smallest input that breaks your solution.",
        blocks=[Block(title, example)],
        notes=[
            f"{other_way} The problem can be a link, a name such as abc307_c, its saved page, a PDF or its text.",
            f"I read {supported_files()} and code blocks. You can add your brute force, generator or a failing input.",
            "/retry tests a fix. /history, /quota, /cancel and /forget do what they say.",
            "In a group, /practice create starts a timed round with a scoreboard.",
            "For practice only: judges forbid this help during a contest.",
        ],
        fine_print=list(filter(None, [provider_notice(settings)])),
    )
