"""Moves each footnote from its page's end, where it may stand under a later heading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ....data.kinds import ITEM, PARAGRAPH
from ..blocks import NOTE_MARK, FileBlock, Run


def with_notes_in_place(blocks: Sequence[FileBlock]) -> Iterator[FileBlock]:
    """Yield the blocks, with each footnote after the paragraph or the list that cites it."""
    citing: dict[tuple[int | None, str], int] = {}  # by the page and the mark
    notes: dict[int, list[FileBlock]] = defaultdict(list)
    others: list[FileBlock] = []
    for block in blocks:
        if block.kind == PARAGRAPH and block.runs[0].style == NOTE_MARK:
            mark = block.runs[0]
            if (index := citing.pop((mark.page, mark.text.strip()), None)) is not None:
                block.runs.insert(1, Run(" "))
                notes[index].append(block)
                continue
        for run in block.runs[1:]:
            if run.style == NOTE_MARK:
                citing.setdefault((run.page, run.text.strip()), len(others))
        others.append(block)
    waiting: list[FileBlock] = []
    for index, block in enumerate(others):
        if block.kind != ITEM:
            yield from waiting
            waiting = []
        yield block
        waiting += notes[index]
    yield from waiting
