"""Stores in JSON what a reader knew of a text: its blocks, and its pages or times.

The text alone does not show these. Blocks that a layout has guessed are not stored, as it can
guess them again.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from ...data.document import Document, Origin
from ...data.kinds import BlockStart
from ...data.markup import GIVEN, Markup, checksum_of
from ...data.spelling import without_lone_surrogates
from ...errors import warn
from ...layout.given import checked_blocks

KEY, VERSION = "text_structure", 1


def structure_to_json(document: Document) -> dict[str, Any] | None:
    """Give the document's given blocks and its origins as plain data, or None if it has neither."""
    stored: dict[str, Any] = {}
    markup = document.markup
    if document.has_given_blocks and (markup is None or markup.belongs_to(document.text)):
        blocks = checked_blocks(document.text, document.blocks or ())
        stored["blocks"] = [_without_defaults(block) for block in blocks]
        if markup is not None:
            stored["markup"] = {
                name: getattr(markup, name) for name in ("runs", "spellings", "sentence_starts")
            }
    if document.origins:
        stored["origins"] = [_without_defaults(origin) for origin in document.origins]
    checksum = checksum_of(without_lone_surrogates(document.text)) if stored else None
    return {"version": VERSION, "checksum": checksum, **stored} if stored else None


def is_structure(value: Any) -> bool:
    """Tell what `structure_to_json` gave from a user's field of the same name."""
    return isinstance(value, dict) and {"version", "checksum"} <= value.keys()


def with_stored_structure(document: Document, stored: dict[str, Any]) -> Document:
    """Restore the blocks and origins. If they do not fit the text, warn and leave them out."""
    if stored["version"] != VERSION:
        cause = f"it has version {stored['version']!r:.20}. Upgrade spacy-edu"
    elif stored["checksum"] != checksum_of(document.text):
        cause = "the text was changed since. Read the original file again"
    else:
        try:
            return _restored(document, stored)
        except (TypeError, ValueError, KeyError):
            cause = "it is damaged. Read the original file again"
    warn(f"{document.place}: {KEY} is passed over, with its headings and pages, as {cause}.")
    return document


def _without_defaults(record: BlockStart | Origin) -> dict[str, Any]:
    defaults = record._field_defaults
    return {k: v for k, v in record._asdict().items() if k not in defaults or v != defaults[k]}


def _restored(document: Document, stored: dict[str, Any]) -> Document:
    text = document.text
    origins = [Origin(**origin) for origin in stored.get("origins", ())]
    _require_offsets(text, [origin.start for origin in origins])
    _require(all(isinstance(value, int | float | None) for origin in origins for value in origin))
    if "blocks" not in stored:
        return replace(document, origins=origins)
    blocks = checked_blocks(text, [BlockStart(**block) for block in stored["blocks"]])
    blocks = [block._replace(headings=tuple(map(str, block.headings))) for block in blocks]
    markup = _markup(text, stored["markup"]) if "markup" in stored else None
    return replace(document, blocks=blocks, markup=markup, origins=origins)


def _markup(text: str, stored: dict[str, Any]) -> Markup:
    markup = Markup.from_json({**stored, "layout": GIVEN, "checksum": checksum_of(text)})
    _require_offsets(text, [edge for start, end, _ in markup.runs for edge in (start, end)])
    _require_offsets(text, [offset for offset, _ in markup.spellings])
    _require_offsets(text, list(markup.sentence_starts))
    _require(all(type(flags) is int and 0 <= flags < 256 for _, _, flags in markup.runs))
    _require(all(isinstance(spelling, str) for _, spelling in markup.spellings))
    return markup


def _require_offsets(text: str, offsets: list[Any]) -> None:
    """Raise a ValueError unless these are offsets in the text, in rising order."""
    _require(
        all(type(a) is type(b) is int and a <= b for a, b in pairwise([0, *offsets, len(text)]))
    )


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
