"""The other fields of a record or a row, which are carried through to the output."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from ..errors import EduError


def name_in(fields: Mapping[str, Any]) -> str:
    value = fields.get("id")
    return str(value) if isinstance(value, str | int) else ""


def strict_json(value: Any) -> str:
    """JSON that any reader takes: NaN and the infinities become null."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
        if "NaN" in text or "Infinity" in text:
            return json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
    except RecursionError:
        raise EduError(
            "A record's fields are nested too deeply to be written. Flatten them."
        ) from None
    return text


def without_clashes(fields: Mapping[str, Any], ours: Collection[str]) -> dict[str, Any]:
    """The fields, with "input_" before any name that one of ours would overwrite."""
    renamed = {}
    for name, value in fields.items():
        free = name
        while free in ours or (free != name and free in fields):
            free = f"input_{free}"
        renamed[free] = value
    return renamed
