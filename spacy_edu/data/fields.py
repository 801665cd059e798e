"""The other fields of a record or a row, which are carried through to the output."""

from collections.abc import Collection, Mapping
from typing import Any


def name_in(fields: Mapping[str, Any]) -> str:
    value = fields.get("id")
    return str(value) if isinstance(value, str | int) else ""


def without_clashes(fields: Mapping[str, Any], ours: Collection[str]) -> dict[str, Any]:
    """The fields, with "input_" before any name that one of ours would overwrite."""
    renamed = {}
    for name, value in fields.items():
        free = name
        while free in ours or (free != name and free in fields):
            free = f"input_{free}"
        renamed[free] = value
    return renamed
