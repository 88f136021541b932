from moves.table import NAMES

NAMES |= {
    "bot.discord_bot:log": "bot.discord_bot.connection",
    "bot.telegram_bot:log": "bot.telegram_bot.connection",
    "bot.cli:doctor": "bot.cli.checkup",
    "bot.cli:problem": "bot.cli.problems",
    "bot.cli:Json": "bot.cli.options",
    "bot.kit_replies:shelf": "bot.replies.kits:view",
    "bot.message_text:has_output_heading": "engine.intake",
    "bot.rounds:Practice": "bot.rounds.practice",
    "bot.rounds.verdicts:sees_flags": "compat.flags",
}
