"""Find the JSON object in what a model wrote."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

_DECODER = json.JSONDecoder(strict=False)  # chat models leave line breaks inside strings
_MOST_STARTS = 200


def _require_all(schema: dict[str, Any]) -> None:
    schema["required"] = list(schema["properties"])
    for field in schema["properties"].values():
        field.pop("default", None)


class Reply(BaseModel):
    """A model is asked for every field, in order, though one with a default may be left out."""

    model_config = ConfigDict(json_schema_extra=_require_all)


R = TypeVar("R", bound=Reply)


class UnreadableReply(ValueError):
    """The message completes "The reply …"."""


def parse_reply(text: str, schema: type[R]) -> R:
    """Return the last object that fits, since reasoning, a code fence or a remark may stand around it."""
    fault, found, end = "holds no whole JSON object", None, 0
    for start in [each.start() for each in re.finditer(r'\{\s*"', text)][:_MOST_STARTS]:
        if start < end:
            continue
        try:
            value, end = _DECODER.raw_decode(text, start)
            found = schema.model_validate(value)
        except ValidationError as error:
            first = error.errors()[0]
            fault = f'has {"no" if first["type"] == "missing" else "a wrong"} "{first["loc"][0]}"'
        except (ValueError, RecursionError):
            continue
    if found is None:
        raise UnreadableReply(fault)
    return found
