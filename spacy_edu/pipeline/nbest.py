"""The likeliest segmentations of a sentence."""

from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import EduError
from ..sentence import ParsedSentence
from .runtime import Runtime
from .words import Words

Candidate = tuple[list[Span], float]
MOST_CANDIDATES = 10_000


def check_count(n: int) -> None:
    if not hasattr(n, "__index__") or not 1 <= n <= MOST_CANDIDATES:
        raise EduError(
            f"The number of segmentations must be a whole number from 1 to {MOST_CANDIDATES}, "
            f"got {n!r}."
        )


def sentence_nbest(runtime: Runtime, sentence: Doc | Span, n: int) -> list[Candidate]:
    """A Span is read within its paragraph, as it is when the whole Doc is segmented."""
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
    paragraph = next(own for own in runtime.paragraphs(words) if first in own.words)
    starts = list(paragraph.passage.sentence_starts)
    if end > paragraph.words.stop or any(starts[first + 1 : end]):
        raise EduError(
            f"nbest takes one sentence, and {span.text[:40]!r}... holds several. Call it for each "
            "of doc.sents."
        )
    starts[first : end + 1] = [True, *[False] * (end - first - 1), True]
    passage = replace(paragraph.passage, sentence_starts=starts)
    sentences = replace(paragraph, passage=passage).sentences(runtime.analyser())
    parsed = next(parsed for start, parsed in sentences if start == first)
    return _candidates(runtime, words, first, parsed, n)


def nbest_records(runtime: Runtime, doc: Doc, n: int) -> list[list[dict[str, Any]]]:
    """For each sentence, its candidates as JSON Lines has them, from one reading of the Doc."""
    words = Words(doc)
    return [
        [
            {"probability": float(f"{probability:.4g}"), "edus": list(map(_record, edus))}
            for edus, probability in _candidates(runtime, words, first, sentence, n)
        ]
        for first, sentence in runtime.sentences(words)
    ]


def _record(edu: Span) -> dict[str, Any]:
    return {"start_char": edu.start_char, "end_char": edu.end_char, "text": edu.text}


def _candidates(
    runtime: Runtime, words: Words, first: int, sentence: ParsedSentence, n: int
) -> list[Candidate]:
    candidates = []
    for labels, probability in runtime.model.segmenter.last_chain(sentence).nbest(n):
        cuts = [word for word, is_boundary in enumerate(labels, first + 1) if is_boundary]
        candidates.append((words.spans([first, *cuts, first + len(sentence.words)]), probability))
    return candidates
