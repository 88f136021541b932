"""Where each released name went. A row is never deleted; when a name moves again, its row gets the newest place."""

# A module's names are looked for in this one, unless NAMES says otherwise.
MODULES: dict[str, str] = {}

# Names that were changed, or that left their module. A changed signature leads to its adapter in `compat`.
NAMES: dict[str, str] = {}

# By today's class: its attributes and methods, old to new.
ATTRIBUTES: dict[str, dict[str, str]] = {}

# By the released function or class: its parameters, old to new. It needs a new name or module too.
ARGUMENTS: dict[str, dict[str, str]] = {}
