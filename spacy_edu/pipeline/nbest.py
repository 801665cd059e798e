"""The likeliest segmentations of a sentence."""

from bisect import bisect_left
from dataclasses import replace

from spacy.tokens import Doc, Span

from ..errors import EduError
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
    block = next(own for own in engine.layout(passage) if first in own.extent)
    start, stop = (bisect_left(block.sources, word) for word in (first, end))
    if end > block.extent.stop or any(block.sentence_starts[start + 1 : stop]):
        raise EduError(
            f"nbest takes one sentence, and {span.text[:40]!r}... holds several. Call it for each "
            "of doc.sents."
        )
    starts = list(block.sentence_starts)
    starts[start : stop + 1] = [True, *[False] * (stop - start - 1), True]
    block = replace(block, sentence_starts=starts[: len(block.words)])
    segmented = next(own for own in engine.segment(block, passage.tree) if own.first == start)
    return [(words.spans(edges), probability) for edges, probability in engine.nbest(segmented, n)]
