"""From messages and files to a request."""
