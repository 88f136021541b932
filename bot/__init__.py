"""How do people ask, and what do they see? Discord, Telegram and the terminal, over one engine.

What it offers is the `stressbot` command, which is `bot.cli.app`. Programs build on `engine`.
"""

import moves

moves.attach(__name__)

__all__: list[str] = []
