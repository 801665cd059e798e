"""A document's fields: what its JSON record or table row has besides the text.

They are carried through to the output.
"""

import json
from collections.abc import Collection, Mapping
from typing import Any

from ..errors import EduError

# The field that gets a document's language, in a run that mixes languages.
LANGUAGE = "language"


def name_in(fields: Mapping[str, Any]) -> str:
    """Give the record's "id" as a document's name, or "" if it has none."""
    value = fields.get("id")
    return str(value) if isinstance(value, str | int) else ""


def with_source(fields: Mapping[str, Any], source: str | None) -> dict[str, Any]:
    """Add a document's path to its fields as "source", unless they have a "source" already."""
    return {**fields} if source is None or "source" in fields else {**fields, "source": source}


def strict_json(value: Any) -> str:
    """Write a value as JSON that any reader takes: NaN and the infinities become null."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
        if "NaN" in text or "Infinity" in text:
            return json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
    except RecursionError:
        raise EduError(
            "A record's fields are nested too deeply to be written. Flatten them."
        ) from None
    return text


def without_clashes(fields: Mapping[str, Any], reserved: Collection[str]) -> dict[str, Any]:
    """Put "input_" before the name of each field that the output needs for something else."""
    renamed = {}
    for name, value in fields.items():
        free = name
        while free in reserved or (free != name and free in fields):
            free = f"input_{free}"
        renamed[free] = value
    return renamed
