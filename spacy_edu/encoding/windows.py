"""Runs the encoder over a block in windows, and finds the block's sentences on the way.

A window is a run of words that the encoder reads at once. Windows overlap, so a word may be encoded
more than once. All the vectors that are kept for a sentence come from one window, unless the
sentence is too long for any window.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ..data.passage import Block
from .reader import EDU, SENTENCE, Reader
from .rules import ReadingRules


@dataclass(frozen=True)
class Stretch:
    """The encoder's scores for a sentence, or for a part of one that is too long for a window."""

    starts_sentence: bool
    tag_scores: NDArray[np.float32]
    fenceposts: NDArray[np.float32]
    # Each word's log-odds of starting an EDU, and its log-odds of starting a sentence.
    evidence: list[float]
    sentence_evidence: list[float]
    vectors: NDArray[np.float32]


def read_paragraph(
    reader: Reader, block: Block, given_starts: Sequence[bool | None], head: int
) -> Iterator[Stretch]:
    """Yield the stretches of a block, in order.

    `given_starts` says for each word whether it starts a sentence, or None to let the encoder
    decide. Each window begins at the last cut, which is normally a sentence start. If no sentence
    ends in a window, a longer window is tried. If none ends there either, the cut is the likeliest
    EDU boundary in that window's second half.

    A window is read by itself, so no text's result depends on its batch. A sentence start, once
    decided, is never revised. A Doc that carries our sentence starts therefore gets the same
    windows again.
    """
    words = block.words
    pieces, rules = reader.tokenizer(words, block.glued), reader.tokenizer.rules
    offsets = list(accumulate(map(len, pieces), initial=0))
    starts = [True, *given_starts[1:]]
    evidence, sentence_evidence = [0.0] * len(words), [0.0] * len(words)
    first = 0
    while first < len(words):
        for size in rules.window_sizes:
            limit = bisect_right(offsets, offsets[first] + size) - 1
            end, settled = _window_ends(words, first, limit, rules, size == rules.window_sizes[-1])
            reading = reader.read(pieces[first:end])
            scores = _moved(reading.of_head(head).tolist(), block.moves, first)
            for word in range(first + 1, settled):
                word_scores = scores[word - first]
                evidence[word], sentence_evidence[word] = word_scores[EDU], word_scores[SENTENCE]
                if starts[word] is None:
                    is_likely = word_scores[SENTENCE] > rules.sentence_log_odds
                    starts[word] = is_likely and not any(
                        starts[w] for w in block.rivals.get(word, ())
                    )
            cuts = [word for word in range(first + 1, settled) if starts[word]]
            if end == len(words):
                cuts.append(end)
            if cuts:
                break
        else:
            cuts = [max(range((first + settled) // 2, settled), key=evidence.__getitem__)]
        for start, stop in pairwise([first, *cuts]):
            yield Stretch(
                bool(starts[start]),
                reading.tag_scores[start - first : stop - first],
                reading.fenceposts[start - first : stop - first + 1],
                evidence[start:stop],
                sentence_evidence[start:stop],
                reading.vectors[start - first : stop - first],
            )
        first = cuts[-1]


def _window_ends(
    words: Sequence[str], first: int, limit: int, rules: ReadingRules, is_last_try: bool
) -> tuple[int, int]:
    """Give the end of the window that starts at `first`, and the end of the words it decides about.

    The window has room for the words before `limit`. The last try for a sentence fills that room.
    """
    if limit == len(words):
        return limit, limit
    if rules.lookahead_words and not is_last_try:
        for word in range(limit - rules.lookahead_words, first + 1, -1):
            if _follows_full_stop(words, word, rules.full_stops):
                return word + rules.lookahead_words, word + 1
    return limit, limit - min(rules.margin_words, (limit - first) // 4)


def _follows_full_stop(words: Sequence[str], word: int, full_stops: str) -> bool:
    """Say whether a full stop comes just before a word, or before a mark such as a quote there."""
    earlier, before = words[word - 2 : word]
    return before in full_stops or (earlier in full_stops and not before.isalnum())


def _moved(scores: list[list[float]], moves: Mapping[int, int], first: int) -> list[list[float]]:
    """Move a window's boundary scores to the places where a cut may fall.

    In a run of punctuation marks, the layout forbids a cut before some words. `moves` maps each
    such word to one where a cut is allowed, which gets the higher score.
    `first` is the window's first word.
    """
    for index, word_scores in enumerate(scores[1:] if moves else (), start=1):
        if 0 < (target := moves.get(first + index, 0) - first) < len(scores):
            scores[target] = list(map(max, scores[target], word_scores))
    return scores
