"""Gives the likeliest segmentations of one sentence of a Doc."""

from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache

from spacy.tokens import Doc, Span

from ..data.document import Document
from ..data.kinds import BlockStart
from ..data.markup import Markup
from ..edu.stage import EduFinder
from ..errors import EduError
from ..layout.blocks import blocks_of
from ..layout.structure import with_structure
from ..models.settings import Settings
from .inputs import document_to_segment
from .words import Words

Candidate = tuple[list[Span], float]
MOST_CANDIDATES = 10_000


def check_count(n: int) -> None:
    """Raise an error unless `n` is a number of segmentations that can be asked for."""
    if not hasattr(n, "__index__") or not 1 <= n <= MOST_CANDIDATES:
        raise EduError(
            f"The number of segmentations must be a whole number from 1 to {MOST_CANDIDATES}, "
            f"got {n!r}."
        )


def sentence_nbest(
    finder: EduFinder, settings: Settings, sentence: Doc | Span, n: int
) -> list[Candidate]:
    """Give the n likeliest ways to cut a sentence, each as its EDUs and its probability.

    A Span is read within its block, as when the whole Doc is segmented.
    """
    check_count(n)
    if not isinstance(sentence, Doc | Span):
        raise EduError(
            f"nbest takes a Span or a Doc, got {type(sentence).__name__}. For a text, call "
            "nbest(nlp(text), n)."
        )
    span = sentence[:]
    words = Words.around(span)
    first, end = words.at_or_after(span.start), words.at_or_after(span.end)
    if first == end:
        return [([], 1.0)]
    document = document_to_segment(span.doc, settings, words)
    passage = finder.passage(document)
    structured = _with_structure(
        document.text, tuple(document.blocks or ()), document.markup, finder.layout
    )
    block = next(block for block in blocks_of(structured, passage) if first in block.extent)
    start, stop = (bisect_left(block.sources, word) for word in (first, end))
    if end > block.extent.stop or any(block.sentence_starts[start + 1 : stop]):
        raise EduError(
            f"nbest takes one sentence, and {span.text[:40]!r}... holds several. Call it for each "
            "of doc.sents."
        )
    if start == stop or not block.is_read:
        return [(words.spans([first, end]), 1.0)]
    starts = list(block.sentence_starts)
    starts[start : stop + 1] = [True, *[False] * (stop - start - 1), True]
    block = replace(block, sentence_starts=starts[: len(block.words)])
    segmented = next(s for s in finder.segment(block, passage.tree) if s.first == start)
    return [
        (words.spans([first, *edges[1:-1], end]), probability)
        for edges, probability in finder.nbest(segmented, n)
    ]


@lru_cache(maxsize=1)
def _with_structure(
    text: str, given_blocks: tuple[BlockStart, ...], markup: Markup | None, layout: str
) -> Document:
    """Find a text's structure as the segmenter does. Callers ask for one sentence after another."""
    return with_structure(
        Document("", text, blocks=list(given_blocks) or None, markup=markup), layout
    )
