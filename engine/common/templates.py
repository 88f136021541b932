import re
from functools import cache
from typing import TYPE_CHECKING

from engine.common.texts import clip

if TYPE_CHECKING:
    import jinja2


def _untagged(text: str) -> str:
    """Keep data in a prompt from closing the tag that marks it as data."""
    return re.sub(r"<(?=\s*/?\s*(?:problem|solution|result)\s*>)", "‹", text, flags=re.IGNORECASE)


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # slow to import, and many commands need no template

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("engine", "."),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["clip"] = clip
    environment.filters["untagged"] = _untagged
    return environment


def render(path: str, **values: object) -> str:
    """Fill in a template, given by its path in this package. HTML is escaped."""
    return _environment().get_template(path).render(values)
