"""The languages that a box can run. Each module holds all that we know of one; `language.py` is their interface."""

from sandbox.languages import cpp, go, java, python, rust
from sandbox.languages.language import Setup

# Where several languages share a suffix, the first is its default.
LANGUAGES = {
    language.name: language
    for language in (
        *cpp.LANGUAGES,
        *python.LANGUAGES,
        java.JAVA,
        rust.RUST,
        go.GO,
    )
}

# Languages that we cannot run, by suffix. Their signs keep such code from being taken for another language.
UNSUPPORTED_SIGNS = {
    ".cs": r"^[ \t]*using System\b",
    ".kt": r"^[ \t]*fun main\s*\(",
}


def setups() -> list[Setup]:
    """Return what the languages need of a box. One that a family shares comes once."""
    return list(dict.fromkeys(language.setup for language in LANGUAGES.values()))
