"""JSON Lines: a record a document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..document import Document, edus_from_starts
from .fields import beside, name_in
from .sink import Sink
from .source import Source

# JSON can spell half of a surrogate pair, which no tokenizer accepts.
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def read(source: Source) -> Iterator[Document]:
    key = source.column or "text"
    lines = ((number, line) for number, line in source.numbered_lines() if line)
    for row, (number, line) in enumerate(lines, start=1):
        record = _record(source, number, line)
        if key not in record:
            raise source.fault(
                number,
                f"the record has no {key!r}. Its fields are: {', '.join(record) or 'none'}. "
                "Name the one with the text by --column.",
            )
        text = record.pop(key)
        if not isinstance(text, str | None):
            raise source.fault(number, f"{key!r} must be a string, got {str(text)[:40]}.")
        edus = record.pop("edus", None)
        document = Document(
            name_in(record) or f"{source.name}-{row}",
            _LONE_SURROGATE.sub("\ufffd", text or ""),
            fields=record,
            row=row,
            place=source.at(number),
        )
        if edus is not None:
            _add_edus(document, edus, source, number)
        yield document


def _record(source: Source, number: int, line: str) -> dict[str, Any]:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        cause = f"broken JSON ({getattr(error, 'msg', error)}). Put one whole record on each line."
        raise source.fault(number, cause) from error
    if not isinstance(record, dict):
        raise source.fault(number, 'each line must be one record, such as {"text": "..."}.')
    return record


def _add_edus(document: Document, edus: Any, source: Source, number: int) -> None:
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
                "order and without overlap, and a text that is what lies between them.",
            )
        starts.append(start)
        position = end
    if edus or not document.text.strip():
        document.edus = edus_from_starts(document.text, starts)
    if document.edus and len(document.edus) == len(edus) and all(type(e) is dict for e in edus):
        document.add_details([e.get("score") for e in edus], [e.get("sentence") for e in edus])


def _offsets(edu: Any, text: str, position: int) -> tuple[int, int]:
    """An EDU is a record with offsets, or just its text. -1 marks one that does not fit."""
    if isinstance(edu, str):
        start = text.find(edu, position)
        return start, start + len(edu)
    if isinstance(edu, dict) and all(type(edu.get(k)) is int for k in ("start_char", "end_char")):
        found = text[edu["start_char"] : edu["end_char"]]
        if str(edu.get("text", found)).split() == found.split():
            return edu["start_char"], edu["end_char"]
    return -1, -1


def write(documents: Iterable[Document], sink: Sink) -> None:
    for document in documents:
        is_record = document.row is not None
        record = {} if is_record or not document.name else {"id": document.name}
        record |= beside(document.fields, ("text", "edus"))
        record |= {"text": document.text, "edus": document.edu_records()}
        line = json.dumps(record, ensure_ascii=False, default=str)
        # Many readers take these for line ends.
        sink.line(re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line))
