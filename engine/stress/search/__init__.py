"""Look for a failing input."""
