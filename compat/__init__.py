"""Adapters for released signatures that have changed. Only `moves/table.py` leads here; nothing imports them."""
