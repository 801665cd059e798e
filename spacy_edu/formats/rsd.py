"""GUM's dependency trees, an EDU a line. Only the units and their sentences are read."""

import re
from collections.abc import Iterator

from ..data.document import Document
from .source import Source
from .units import document_from_units, without_entities

_COLUMNS = 8  # up to the relation; the two after it are often empty
_SENTENCE = re.compile(r"(?:^|\|)sid=(\d+)")


def read(source: Source) -> Iterator[Document]:
    units: dict[int, tuple[str, str | None]] = {}
    for number, line in source.numbered_lines():
        if not line or line.lstrip().startswith("#"):
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) < _COLUMNS or not re.fullmatch("[0-9]{1,9}", cells[0]) or not cells[1]:
            raise source.fault(
                number, "expected a unit's number, its text and eight more columns, with tabs."
            )
        if int(cells[0]) in units:
            raise source.fault(number, f"a second unit {cells[0]}. Put one document in a file.")
        sentence = _SENTENCE.search(cells[5])
        units[int(cells[0])] = without_entities(cells[1]), sentence[1] if sentence else None
    ordered = [units[number] for number in sorted(units)]
    document = document_from_units(source.name, (text for text, _ in ordered))
    if len(document.require_edus()) == len(ordered):
        document.add_details([None] * len(ordered), [sentence for _, sentence in ordered])
    yield document
