"""One module for each command of a round."""
