"""What a reader takes from a file: blocks, such as headings and paragraphs, made of runs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...data.kinds import PARAGRAPH

PLAIN, INLINE_CODE, NOTE_MARK, NEW_SENTENCE = "plain", "code", "note mark", "new sentence"
MONOSPACED_FONT = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|code\b|(?:cm|sf|ec)tt\d|nimbusmon", re.I
)
_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_NUMBERS = re.compile(r"[-−+(]?\d+[-−+)]?(?:[,–-] ?\d+)*|[-−+]")
_CITATION = re.compile(r"(?:\[[^\[\]]{1,30}\],? ?)+|[*∗†‡§]{1,3}")


class Run(NamedTuple):
    """A stretch of text in one style, from one place in the file.

    style: PLAIN; INLINE_CODE; NOTE_MARK for the mark of a footnote or a citation; or NEW_SENTENCE
        for text that opens a sentence, though no stop comes before it.
    """

    text: str
    style: str = PLAIN
    page: int | None = None
    start_time: float | None = None


@dataclass
class FileBlock:
    """A heading, a paragraph, a list item, a quotation, a stretch of code or a whole table.

    level: a heading's rank from 1, or an item's depth in its list from 0.
    marker: an item's bullet or number.
    rows: a table's cells, row by row. The first row is the header.
    is_next_line: whether only a line break parts this block from the one before it.
    """

    kind: str = PARAGRAPH
    runs: list[Run] = field(default_factory=list)
    level: int = 0
    marker: str = ""
    rows: list[list[list[Run]]] = field(default_factory=list)
    is_next_line: bool = False


def text_of(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def superscript(text: str) -> Run:
    """Write raised text so that it does not merge with the word before it, as 10³ would in 103."""
    raised = text.strip()
    if _NUMBERS.fullmatch(raised):
        return Run(text.translate(_RAISED), NOTE_MARK)
    if _CITATION.fullmatch(raised):
        return Run(text, NOTE_MARK)
    # The ending of "1st" or "Mme" is part of its word, and so is a sign such as ®.
    is_ending = len(raised) > 1 if raised.isalpha() else not any(map(str.isalnum, raised))
    return Run(text if is_ending else text.replace(raised, f"^{raised}"))


def as_cell(blocks: Sequence[FileBlock]) -> list[Run]:
    """Put blocks on one line, as a table's cell needs."""
    runs = []
    for block in blocks:
        runs += [Run(f" {block.marker} "), *block.runs]
        for cell in (cell for row in block.rows for cell in row):
            runs += [*cell, Run(" ")]
    return runs
