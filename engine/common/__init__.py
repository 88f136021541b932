"""Plumbing that knows nothing of problems or solutions: errors, time, text, logs and tasks."""
