"""How do people ask, and what do they see? Discord, Telegram and the terminal, over one engine."""

import moves

moves.attach(__name__)
