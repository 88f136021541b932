"""Is the solution wrong on this input, and how sure are we? `rules.py` decides, and `judge.py` runs the programs."""
