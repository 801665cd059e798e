"""JSON Lines, in which each record is a document."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from ...data.connectives import (
    CONNECTIVES_KEY,
    CONNECTIVES_VERSION,
    CONNECTIVES_VERSION_KEY,
    Connective,
    require_version,
)
from ...data.discourse import DiscourseTree
from ...data.document import Document, edus_from_starts
from ...data.fields import name_in, strict_json, without_clashes
from ...data.spelling import without_lone_surrogates
from ...errors import EduError
from ..corpora.rst_trees import with_tree
from ..corpora.units import with_edu_breaks
from ..sink import Sink
from ..source import Source
from . import stored_structure

TREE = "rst_tree"
_PROVENANCE = "source", "model", "rst_model"
_OPENS_JSON = re.compile(r"\s*(?:\[\s*\{|[\[{]$)")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,12}(\.0+)?")


def read(source: Source) -> Iterator[Document]:
    """Yield each record's document. A bad record goes to `source.on_fault`."""
    for row, (number, record) in enumerate(_records(source), start=1):
        try:
            yield _document(source, number, row, record)
        except EduError as error:
            source.on_fault(error)


def _document(source: Source, number: int, row: int, record: Any) -> Document:
    """Make a document from the record that stands on line `number`."""
    key = source.column or "text"
    if isinstance(record, EduError):
        raise record
    if not isinstance(record, dict):
        raise source.fault(number, 'expected a record, such as {"text": "..."}.')
    if key not in record:
        raise source.fault(
            number,
            f"the record has no {key!r}. Its fields are: {', '.join(record) or 'none'}. "
            "Name the one with the text by --column.",
        )
    provenance = _take_provenance(record, key)
    text = record.pop(key)
    if not isinstance(text, str | None):
        raise source.fault(number, f"{key!r} must be a string, got {str(text)[:40]}.")
    edus = record.pop("edus", None)
    document = Document(
        name_in(record) or f"{source.name}-{row}",
        without_lone_surrogates(text or ""),
        fields=record,
        row=row,
        place=source.at(number),
        **provenance,
    )
    if edus is not None:
        _add_edus(document, edus, source, number)
        if isinstance(stored := record.get(TREE), dict) and "nodes" in stored:
            build = partial(DiscourseTree.from_json, record.pop(TREE), len(edus))
            document = with_tree(document, document.place, len(edus), build)
    if CONNECTIVES_VERSION_KEY in record:
        _add_connectives(document, record, source, number)
    if stored_structure.is_structure(record.get(stored_structure.KEY)):
        document = stored_structure.with_stored_structure(
            document, record.pop(stored_structure.KEY)
        )
    marked = with_edu_breaks(document)
    # Without its marks the text is shorter, so that the stored offsets are wrong.
    if marked is document:
        return document
    return replace(marked, blocks=None, markup=None, origins=(), connectives=None)


def _add_connectives(
    document: Document, record: dict[str, Any], source: Source, number: int
) -> None:
    """Move the connectives from a record to its document, or raise an error if they do not fit."""
    try:
        require_version(record.pop(CONNECTIVES_VERSION_KEY))
        found = [Connective.from_json(c, document.text) for c in record.pop(CONNECTIVES_KEY)]
    except EduError as error:
        raise source.fault(number, str(error)) from error
    except (ValueError, TypeError, KeyError) as error:
        raise source.fault(
            number,
            "a connective does not fit the text. Give each, and each of its two arguments, a "
            "start_char, an end_char and the text between them. To find them afresh, remove "
            f'"{CONNECTIVES_KEY}" and "{CONNECTIVES_VERSION_KEY}".',
        ) from error
    document.connectives = sorted(found, key=lambda connective: connective[:2])


def _take_provenance(record: dict[str, Any], text_key: str) -> dict[str, Any]:
    """Give the source and the models' names of a record that we wrote, and remove them from it.

    A user's fields can have the same names, and stay. `write` puts those before the text, and its
    own between the text and the EDUs. A user's "source" serves as the document's too.
    """
    edus, keys = record.get("edus"), list(record)
    if not (isinstance(edus, list) and all(type(e) is dict and "paragraph" in e for e in edus)):
        return {}
    names = {k: record[k] for k in _PROVENANCE if k != text_key and type(record.get(k)) is str}
    ours = keys[keys.index("text") + 1 : keys.index("edus")] if "text" in record else []
    if not set(ours) <= set(_PROVENANCE):
        ours = []
    for key in names.keys() & ours:
        del record[key]
    return {key: name for key, name in names.items() if key in ours or key == "source"}


def _records(source: Source) -> Iterator[tuple[int, Any]]:
    """Yield each record with its line's number.

    The file has a record on each line, or else one JSON value over many lines, as many tools
    export. For a broken line its error is yielded, so that the line still counts as a row.
    """

    def decoded(text: str, number: int | None) -> Any:
        try:
            return json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            cause = f"broken JSON ({getattr(error, 'msg', error)}). Put a record on each line."
            return source.fault(number or getattr(error, "lineno", 1), cause)

    with closing(source.numbered_lines()) as lines:
        top = list(islice((line for _, line in lines if line), 2))
    if top and _OPENS_JSON.match(top[0]) and isinstance(decoded(top[0], 1), EduError):
        whole = decoded(source.text(), None)
        # Otherwise only the first line is broken.
        if not (isinstance(whole, EduError) and isinstance(decoded(top[-1], 1), dict)):
            yield from ((1, record) for record in (whole if isinstance(whole, list) else [whole]))
            return
    for number, line in source.numbered_lines():
        if line:
            content = decoded(line, number)
            is_array = isinstance(content, list) and line == top[0]
            yield from ((number, record) for record in (content if is_array else [content]))


def _add_edus(document: Document, edus: Any, source: Source, number: int) -> None:
    """Give the document the EDUs that its record lists, or raise an error if they do not fit."""
    if not isinstance(edus, list):
        raise source.fault(number, '"edus" must be a list.')
    position = 0
    starts = []
    for index, edu in enumerate(edus, start=1):
        start, end = _offsets(edu, document.text, position)
        if not position <= start < end <= len(document.text):
            raise source.fault(
                number,
                f"EDU {index} does not fit the text. Give each its start_char and end_char, in "
                "order and without overlap, and a text that is what lies between them. To segment "
                'afresh, remove "edus".',
            )
        starts.append(start)
        position = end
    if edus or not document.text.strip():
        document.edus = edus_from_starts(document.text, starts)
    if document.edus and len(document.edus) == len(edus) and all(type(e) is dict for e in edus):
        document.add_details(
            *([e.get(key) for e in edus] for key in ("score", "sentence", "block"))
        )


def _offsets(edu: Any, text: str, position: int) -> tuple[int, int]:
    """Find an EDU's start and end. If it does not fit the text, give -1 for its start.

    The EDU is a record with offsets, or a string that is searched for from `position` on.
    """
    if isinstance(edu, str):
        start = text.find(edu, position)
        return start, start + len(edu)
    offsets = [str(edu.get(key)) for key in ("start_char", "end_char") if isinstance(edu, dict)]
    if offsets and all(map(_WHOLE_NUMBER.fullmatch, offsets)):
        start, end = (int(float(offset)) for offset in offsets)
        if str(edu.get("text", text[start:end])).split() == text[start:end].split():
            return start, end
    return -1, -1


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write a record for each document: its fields and text, and all that is known of it."""
    for document in documents:
        is_record = document.row is not None
        record: dict[str, Any] = {} if is_record or not document.name else {"id": document.name}
        ours: dict[str, Any] = {"text": document.text}
        if document.source is not None and "source" not in document.fields:
            ours["source"] = document.source
        models = {"model": document.model, "rst_model": document.rst_model}
        ours |= {key: name for key, name in models.items() if name is not None}
        ours["edus"] = document.edu_records()
        if tree := document.checked_rst_tree():
            ours[TREE] = tree.to_json()
        if document.connectives is not None:
            ours[CONNECTIVES_KEY] = [found.to_json(document.text) for found in document.connectives]
            ours[CONNECTIVES_VERSION_KEY] = CONNECTIVES_VERSION
        if structure := stored_structure.structure_to_json(document):
            ours[stored_structure.KEY] = structure
        record |= without_clashes(document.fields, ours) | ours
        sink.line(_line(record))


def write_records(records: Iterable[Mapping[str, Any]], sink: Sink) -> None:
    for record in records:
        sink.line(_line(record))


def _line(record: Mapping[str, Any]) -> str:
    # Many readers take these for line ends.
    return re.sub("[\x85\u2028\u2029]", lambda end: f"\\u{ord(end[0]):04x}", strict_json(record))
