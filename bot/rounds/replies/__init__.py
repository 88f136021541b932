"""A round's announcements, verdicts and scoreboards, laid out as replies."""
