"""PowerPoint, Excel, OpenDocument, RTF and old Word files, which firecrawl-anydoc parses.

Only its `to_document` is called, which takes bytes and has no way to use a network.
"""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ....data.document import Document
from ....data.kinds import CODE, HEADING, ITEM, PARAGRAPH, QUOTE, TABLE
from ....errors import EduError, warn
from ...source import Source
from ..archive import Archive, damaged
from ..blocks import INLINE_CODE, NOTE_MARK, PLAIN, FileBlock, Run, as_cell
from ..builder import LINE_BREAK, build_document
from ..notation import checkbox
from ..numerals import numeral
from ..signatures import RTF_START, ZIP_MARK, wrong_kind
from .marks import marked_runs
from .rtf import marked_rtf
from .zipped import marked_zip

_FIRST_NUMERALS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


def read(source: Source) -> Iterator[Document]:
    """Read a file as one document. Its bytes tell which of the formats it is in."""
    import anydoc

    source.file.seek(0)
    data = source.file.read()
    is_old = not (data.startswith(ZIP_MARK) or RTF_START.match(data))
    if is_old and anydoc.format_from_bytes(data) in (None, "pdf"):
        raise wrong_kind(source, "office file")
    document = build_document(source.name, office_blocks(data, source.place))
    if not document.text:
        warn(f"{source.place} has no text. Words in pictures are not read.")
    elif is_old:
        warn(
            f"{source.place} is in an old format, in which raised, hidden and deleted text and "
            "symbols can be misread, and text boxes missed. If it has any, save it as .docx, "
            ".pptx or .xlsx."
        )
    yield document


def office_blocks(data: bytes, place: str) -> list[FileBlock]:
    """Give the blocks of a file's bytes."""
    import anydoc

    if data.startswith(ZIP_MARK):
        data = marked_zip(Archive(io.BytesIO(data), place))
    elif start := RTF_START.match(data):
        data = marked_rtf(data[start.end() :], place)
    try:
        parsed = anydoc.to_document(data)
    except anydoc.EncryptedError as error:
        raise EduError(f"{place} is locked with a password. Save a copy without one.") from error
    except anydoc.ResourceLimitError as error:
        raise EduError(f"{place} is too large ({error}). Split it into several files.") from error
    except anydoc.ConvertError as error:
        raise damaged(place, error) from error
    reader = _AnydocReader({note.id: note for note in parsed.notes})
    return [each for block in parsed.blocks for each in reader.with_notes(block)]


class _AnydocReader:
    """Turns anydoc's blocks into ours."""

    def __init__(self, notes: dict[str, Any]) -> None:
        self._notes = notes
        self._marks: dict[str, str] = {}
        self._waiting: list[str] = []

    def with_notes(self, block: Any) -> Iterator[FileBlock]:
        """Yield a block, and then the footnotes that it is the first to refer to."""
        yield from self._blocks([block])
        for note_id in self._waiting:  # a note can refer to one more
            text = as_cell(list(self._blocks(self._notes[note_id].blocks)))
            yield FileBlock(runs=[Run(self._marks[note_id]), *text])
        self._waiting = []

    def _blocks(
        self, blocks: Iterable[Any], kind: str = PARAGRAPH, depth: int = -1
    ) -> Iterator[FileBlock]:
        for block in blocks:
            if block.kind == "heading":
                yield FileBlock(HEADING, self._runs(block.content), block.level)
            elif block.kind == "list":
                yield from self._items(block.list, depth + 1)
            elif block.kind == "table":
                yield from self._table(block.table)
            elif block.kind == "code_block":
                yield FileBlock(CODE, marked_runs([Run(block.text)]))
            elif block.kind == "block_quote":
                yield from self._blocks(block.blocks, QUOTE)
            else:
                runs = self._runs(block.content or ()) or [Run(block.text or "", INLINE_CODE)]
                yield FileBlock(kind, runs, max(depth, 0))

    def _items(self, items: Any, depth: int) -> Iterator[FileBlock]:
        for number, item in enumerate(items.items, items.start):
            counted = numeral(number, _FIRST_NUMERALS.get(items.marker, "1"))
            blocks = list(self._blocks(item.blocks, ITEM, depth))
            if blocks and not blocks[0].marker:
                label = re.sub(r"[\ue000-\uf8ff]", "-", item.marker_label or f"{counted}.")
                blocks[0].marker = "-" if items.marker == "bullet" else label
            yield from blocks

    def _table(self, table: Any) -> Iterator[FileBlock]:
        rows = [
            [list(self._blocks(slot.cell.blocks)) if slot.cell else [] for slot in row]
            for row in table.grid
        ]
        if table.kind == "layout" or all(len(row) < 2 for row in rows):
            yield from (block for row in rows for cell in row for block in cell)
        else:
            cells = [[as_cell(cell) for cell in row] for row in rows]
            yield FileBlock(TABLE, rows=cells, has_header=table.header_rows > 0)

    def _runs(self, inlines: Iterable[Any]) -> list[Run]:
        runs: list[Run] = []
        for inline in inlines:
            kind = inline.kind
            if kind == "text":
                style = INLINE_CODE if inline.style.code else PLAIN
                runs.append(Run(inline.text, style, is_struck=inline.style.strike))
            elif kind == "line_break":
                runs.append(LINE_BREAK)
            elif kind == "checkbox":
                runs.append(checkbox(inline.checked))
            elif kind == "note_ref" and (note_id := inline.note_id) in self._notes:
                if note_id not in self._marks:
                    self._marks[note_id] = f"[{len(self._marks) + 1}]"
                    self._waiting.append(note_id)
                runs.append(Run(self._marks[note_id], NOTE_MARK))
            else:  # a link or a formula. A picture's description is not shown, and is left out.
                runs += self._runs(inline.content or ()) or [Run(inline.text or "", INLINE_CODE)]
        return marked_runs(runs)
