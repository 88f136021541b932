"""How many of a problem package's faulty submissions a model's kit breaks, and whether it accuses right ones."""
