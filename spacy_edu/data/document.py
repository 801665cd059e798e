"""A document as plain data: what every file format is read into and written from."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from ..errors import EduError
from .blank_lines import has_blank_line
from .discourse import DiscourseTree
from .kinds import KINDS, BlockStart
from .originals import Originals

_MASKED_SHARE = 0.8


class Edu(NamedTuple):
    """An elementary discourse unit of a `Document`.

    start, end: its character offsets in the document's text.
    score: the probability of the boundary that opens it, or None for an annotator's.
    """

    start: int
    end: int
    score: float | None = None


@dataclass
class Document:
    """A text and its annotation. Offsets count characters; None means that nothing is known.

    name: what its output file is called, and what pairs it with a gold document.
    text: the whole text.
    edus: its units, in order.
    tokens: each word's start and end, without whitespace.
    sentence_starts: the offset of each sentence.
    lemmas: one for each token.
    trees: one bracketed constituency tree for each sentence.
    rst_tree: its discourse tree, or forest, over the EDUs.
    blocks: where each block starts, with its kind and the headings above it.
    language: spaCy's code for it, as the pipeline that segmented it had it.
    fields: a JSON record's other fields, or a table row's other columns.
    row: its number in such a file, from 1.
    """

    name: str
    text: str
    edus: list[Edu] | None = None
    tokens: list[tuple[int, int]] | None = None
    sentence_starts: list[int] | None = None
    _: KW_ONLY
    lemmas: list[str] | None = None
    trees: list[str] | None = None
    rst_tree: DiscourseTree | None = None
    blocks: list[BlockStart] | None = field(default=None, compare=False)
    language: str | None = field(default=None, compare=False)
    fields: dict[str, Any] = field(default_factory=dict)
    row: int | None = None
    originals: Originals = field(default=Originals(), compare=False, repr=False)
    place: str = field(default="", compare=False)  # where it was read, for messages

    def __post_init__(self) -> None:
        if isinstance(self.originals, Mapping):  # by format's name, as format 1 has it
            given = self.originals
            self.originals = Originals(
                given.get("conllu", ()), given.get("tok", ()), given.get("spacy")
            )

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def require_edus(self) -> list[Edu]:
        """The EDUs, or an error if the document has none."""
        if self.edus is None:
            raise EduError(
                f"{self.place or self.name} has no EDUs. Use annotated data here, or segment "
                "it first with `spacy-edu segment`."
            )
        return self.edus

    def checked_rst_tree(self) -> DiscourseTree | None:
        """The tree, or an error if EDUs were added or removed since it was made."""
        if self.rst_tree and self.rst_tree.edu_count != len(self.require_edus()):
            raise EduError(
                f"{self.place or self.name} has {len(self.require_edus())} EDUs, and a tree over "
                f"{self.rst_tree.edu_count}. Parse it again, or set its rst_tree to None."
            )
        return self.rst_tree

    def one_line(self, edu: Edu) -> str:
        """The unit's text, with a single space for each run of whitespace."""
        return " ".join(self.text[edu.start : edu.end].split())

    def paragraph_starts(self) -> list[int]:
        """The offset of the first word, and of each one after a blank line."""
        first = len(self.text) - len(self.text.lstrip())
        gaps = re.compile(r"\s+").finditer(self.text, first, len(self.text.rstrip()))
        return [first, *(gap.end() for gap in gaps if has_blank_line(gap[0]))]

    def block_at(self, offset: int) -> BlockStart | None:
        following = bisect_right(self.blocks or (), offset, key=lambda block: block.start)
        return self.blocks[max(0, following - 1)] if self.blocks else None

    def edu_records(self) -> list[dict[str, Any]]:
        """Each EDU as JSON Lines and tables have it. Indices count from 0."""
        paragraphs = self.paragraph_starts()
        sentences = sorted({*paragraphs, *self.sentence_starts}) if self.sentence_starts else None
        return [
            {
                "start_char": edu.start,
                "end_char": edu.end,
                "text": self.text[edu.start : edu.end],
                "score": None if edu.score is None else round(edu.score, 4),
                "sentence": _index_at(sentences, edu.start) if sentences else None,
                "paragraph": _index_at(paragraphs, edu.start),
                "block": block.kind if (block := self.block_at(edu.start)) else None,
            }
            for edu in self.require_edus()
        ]

    def add_details(
        self, scores: Sequence[Any], sentences: Sequence[Any], kinds: Sequence[Any] = ()
    ) -> None:
        """Take back what `edu_records` gave: each EDU's score, sentence index and kind of block."""
        edus = self.require_edus()
        self.edus = [
            edu._replace(
                score=score if isinstance(score, int | float) and abs(score) < math.inf else None
            )
            for edu, score in zip(edus, scores, strict=True)
        ]
        if None not in sentences:
            changes = zip(edus, [None, *sentences], sentences, strict=False)
            self.sentence_starts = [edu.start for edu, before, own in changes if own != before]
        if kinds and all(kind in KINDS for kind in kinds):
            changes = zip(edus, [None, *kinds], kinds, strict=False)
            self.blocks = [BlockStart(e.start, own) for e, before, own in changes if own != before]

    def tokens_or_words(self) -> list[tuple[int, int]]:
        """The given tokens, or else whatever whitespace and EDU boundaries leave in one piece."""
        if self.tokens is not None:
            return self.tokens
        word = re.compile(r"\S+")
        units = self.edus or [Edu(0, len(self.text))]
        return [found.span() for u in units for found in word.finditer(self.text, u.start, u.end)]


def edus_from_starts(text: str, starts: Iterable[int]) -> list[Edu]:
    """Units that cover the text, cut at these offsets and trimmed of whitespace."""
    edges = sorted({0, *starts, len(text)})
    edus = []
    for start, end in pairwise(edges):
        unit = text[start:end]
        if stripped := unit.lstrip():
            edus.append(Edu(end - len(stripped), start + len(unit.rstrip())))
    return edus


def is_masked(document: Document) -> bool:
    """Whether a corpus has put underscores in place of a licensed text."""
    if document.row is not None or (document.edus is None and document.tokens is None):
        return False
    words = document.text.split()
    return len(words) > 2 and sum(not w.strip("_") for w in words) >= _MASKED_SHARE * len(words)


def trimmed(text: str, start: int) -> tuple[int, int]:
    """The offsets of a text that stands at `start`, less the whitespace around it."""
    return start + len(text) - len(text.lstrip()), start + len(text.rstrip())


def _index_at(starts: Sequence[int], offset: int) -> int:
    """Which of the stretches with these starts holds the offset."""
    return max(0, bisect_right(starts, offset) - 1)


def indices_from(starts: Sequence[int], offsets: Iterable[int]) -> set[int]:
    """For each offset, the first of the stretches that starts there or later."""
    return {bisect_left(starts, offset) for offset in offsets} - {len(starts)}
