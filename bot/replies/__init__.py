"""Results, hints and kits, laid out as replies. The engine has already put a result into words."""
