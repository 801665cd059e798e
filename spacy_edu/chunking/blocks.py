"""A document's blocks as the chunker takes them, and the sections that they form.

A section is a heading with the blocks under it, up to the next heading. A heading that has only a
subheading under it belongs to that subheading's section.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from ..data.blank_lines import LINE_BREAK, has_blank_line
from ..data.document import Document, trimmed
from ..data.kinds import (
    CODE,
    FRONT_MATTER,
    HEADING,
    NO_HEADER,
    PARAGRAPH,
    TABLE,
    BlockStart,
    block_index,
    leads_into,
)

# The kinds of block that are cut between lines, and keep their indentation.
LINE_KINDS = (CODE, FRONT_MATTER)
_VISIBLE = re.compile(r"\S")
# Tells whether the blocks with these indices fit into one chunk.
Fits = Callable[[range], bool]


class Blocks(Sequence[BlockStart]):
    """The blocks that have words. Together they cover all the text's words.

    ends: the offset after each block's last word.
    headers: maps the index of each row under a table's header to that header's index.
    """

    def __init__(self, document: Document) -> None:
        self.text = text = document.text
        self.ends: list[int] = []
        self.headers: dict[int, int] = {}
        self._blocks: list[BlockStart] = []
        edges = [BlockStart(0, PARAGRAPH), *_starts(document), BlockStart(len(text), "")]
        for block, following in pairwise(edges):
            if _VISIBLE.search(text, block.start, following.start):
                self._add(block, *trimmed(text[block.start : following.start], block.start))

    def _add(self, block: BlockStart, start: int, end: int) -> None:
        if block.kind == TABLE and self._blocks and self._blocks[-1].kind == TABLE:
            gap, count = self.text[self.ends[-1] : start], len(self._blocks)
            if not has_blank_line(gap):
                if not LINE_BREAK.search(gap):  # the layout gives each cell of prose a block
                    self.ends[-1] = end
                    return
                if block.level != NO_HEADER:
                    self.headers[count] = self.headers.get(count - 1, count - 1)
        if block.kind in LINE_KINDS:
            start = with_indentation(self.text, start)
        self._blocks.append(BlockStart(start, block.kind, tuple(block.headings)))
        self.ends.append(end)

    def __len__(self) -> int:
        return len(self._blocks)

    def __getitem__(self, index: int) -> BlockStart:  # type: ignore[override]
        return self._blocks[index]

    def gap_before(self, index: int) -> str:
        """Give the whitespace between a block and the one before it."""
        return self.text[self.ends[index - 1] : self[index].start] if index else ""

    def header_above(self, offset: int) -> str:
        """Give the header of the table that holds this character, if the header lies before it."""
        header = self.headers.get(block_index(self._blocks, offset))
        return "" if header is None else self.text[self[header].start : self.ends[header]]


def with_indentation(text: str, start: int) -> int:
    """Move an offset back to the start of its line, if only spaces and tabs lie between."""
    first = start
    while first and text[first - 1] in " \t":
        first -= 1
    return first if not first or text[first - 1] in "\r\n" else start


def _starts(document: Document) -> Sequence[BlockStart]:
    """Give the document's blocks. If none are known, take the paragraphs that no EDU runs into."""
    if document.blocks is not None:
        return document.blocks
    starts = set(document.paragraph_starts())
    for edu in document.edus or ():
        starts.difference_update(range(edu.start + 1, edu.end))
    return [BlockStart(start, PARAGRAPH) for start in sorted(starts)]


def section_groups(blocks: Blocks, fits: Fits, *, joins: bool) -> Iterator[list[range] | range]:
    """Yield the text, in order, as groups of blocks that no chunk may reach out of.

    A range is one section that is too long for a chunk. A list holds neighbours that may share a
    chunk: whole sections under the same heading, each with all its subsections.
    """
    waiting: list[list[range] | range] = _grouped([range(len(blocks))], fits, joins=joins)
    while waiting:
        group = waiting.pop()
        if isinstance(group, list):
            yield group
        elif len(parts := _highest_sections(blocks, group)) > 1:
            waiting += reversed(_grouped(parts, fits, joins=joins))
        else:
            yield [group] if not joins and fits(group) else group


def _grouped(parts: list[range], fits: Fits, *, joins: bool) -> list[list[range] | range]:
    """Gather the neighbours that fit into lists. Any other part is still to be divided."""
    groups: list[list[range] | range] = []
    for is_whole, neighbours in groupby(parts, key=lambda part: joins and fits(part)):
        run = list(neighbours)
        groups += [run] if is_whole else run
    return groups


def _highest_sections(blocks: Blocks, extent: range) -> list[range]:
    """Divide some blocks before each of the highest-ranking headings that open a section."""
    depths = {
        index: len(blocks[index].headings)
        for index in extent[1:]
        if blocks[index].kind == HEADING and not leads_into(blocks[index - 1], blocks[index])
    }
    highest = min(depths.values(), default=0)
    starts = (index for index, depth in depths.items() if depth == highest)
    return [range(*edges) for edges in pairwise([extent.start, *starts, extent.stop])]
