"""What every platform has in common: a message, a reply, who is served, and delivery that survives a restart."""
