"""Keeping a text's whitespace in a format that holds only the words of its units.

The writer adds a note in JSON that lists the gaps. A gap is a run of whitespace, and its place is
the number of other characters before it.
"""

import json
import re
from dataclasses import replace

from ...data.document import Document, edus_from_starts
from ...storage.model_files import sha256

VERSION = 1
_GAP = re.compile(r"(\s+)")


def spacing_note(document: Document, written: Document) -> str | None:
    """Make the note that turns `written`, the document as the file has it, into `document`.

    Give None if no gap differs, or if the words differ too.
    """
    wanted, in_file = _gaps(document.text.rstrip()), _gaps(written.text)
    differing = sorted(i for i in {*wanted, *in_file} if wanted.get(i) != in_file.get(i))
    if not differing or len(_visible(document.text)) != len(_visible(written.text)):
        return None
    gaps = [[count, wanted.get(count, "")] for count in differing]
    note = {"version": VERSION, "text": _fingerprint(written.text), "gaps": gaps}
    return json.dumps(note, separators=(",", ":"))


def with_spacing(document: Document, note: str) -> Document:
    """Restore the note's whitespace, unless the note is damaged or the words were edited since."""
    try:
        found = json.loads(note)
        if (found["version"], found["text"]) != (VERSION, _fingerprint(document.text)):
            return document
        gaps = _gaps(document.text) | {int(count): gap for count, gap in found["gaps"]}
        if "".join(gaps.values()).strip():
            return document
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return document
    starts = {edu.start for edu in document.require_edus()}
    visible = [
        (i, character) for i, character in enumerate(document.text) if not character.isspace()
    ]
    parts, new_starts, length = [], [], 0
    for count, (offset, character) in enumerate(visible):
        parts.append(gaps.get(count, "") + character)
        length += len(parts[-1])
        new_starts += [length - 1] * (offset in starts)
    text = "".join(parts)
    return replace(document, text=text, edus=edus_from_starts(text, new_starts))


def _gaps(text: str) -> dict[int, str]:
    """Give each gap of the text by its place."""
    gaps, count, parts = {}, 0, _GAP.split(text)
    for word, gap in zip(parts[::2], parts[1::2], strict=False):
        count += len(word)
        gaps[count] = gap
    return gaps


def _visible(text: str) -> str:
    return _GAP.sub("", text)


def _fingerprint(text: str) -> str:
    """Hash the text without its whitespace."""
    return sha256(_visible(text).encode(errors="replace"))[:16]
