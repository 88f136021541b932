"""Practice rounds in chat: their commands, and what the bot says unasked. Their rules are in `engine.rounds`."""
