"""The likeliest segmentations of a sentence."""

from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache

from spacy.tokens import Doc, Span

from ..data.block import Block
from ..data.passage import Passage
from ..errors import EduError
from ..layout.choice import Layout, blocks_of, no_outline
from ..layout.outline import Outline
from ..spacy_doc.words import Words
from .runtime import Runtime

Candidate = tuple[list[Span], float]
MOST_CANDIDATES = 10_000


def check_count(n: int) -> None:
    if not hasattr(n, "__index__") or not 1 <= n <= MOST_CANDIDATES:
        raise EduError(
            f"The number of segmentations must be a whole number from 1 to {MOST_CANDIDATES}, "
            f"got {n!r}."
        )


def sentence_nbest(runtime: Runtime, sentence: Doc | Span, n: int) -> list[Candidate]:
    """The candidates. A Span is read within its block, as when the whole Doc is segmented."""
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
    engine, passage = runtime.engine(), runtime.passage(words)
    block = next(own for own in _blocks(engine.layout, passage, words) if first in own.extent)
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
    segmented = next(own for own in engine.segment(block, passage.tree) if own.first == start)
    return [
        (words.spans([first, *edges[1:-1], end]), probability)
        for edges, probability in engine.nbest(segmented, n)
    ]


def _blocks(layout: Layout, passage: Passage, words: Words) -> list[Block]:
    """Whether a paragraph is code, say, depends on the whole text."""
    if layout is no_outline:
        return blocks_of(passage, None)
    text, shift = words.doc.text, words.doc[words.tokens[0]].idx - passage.words[0][0]
    offsets = [(start + shift, end + shift) for start, end in passage.words]
    return blocks_of(replace(passage, text=text, words=offsets), _last_outline(layout, text))


@lru_cache(maxsize=1)
def _last_outline(layout: Layout, text: str) -> Outline | None:
    """Callers go through a text sentence by sentence."""
    return layout(text)
