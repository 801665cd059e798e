"""Reads a paragraph in windows, so that each sentence's vectors come from one encoder pass."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ..tree import Tree
from .chart import best_tree
from .reader import EDU, SENTENCE, Reader

# In pieces. The longer window is only for a sentence that does not fit the usual one.
WINDOW_SIZES = (128, 224)
# The words at a window's end lack context, so the next window decides about them.
MARGIN_WORDS = 8
# Chosen on dev. A doubtful sentence start is better left to the CRF, which can still cut there.
SENTENCE_LOG_ODDS = 1.5


@dataclass(frozen=True)
class Stretch:
    """A sentence, or a part of one that is too long for a window."""

    starts_sentence: bool
    tag_scores: NDArray[np.float32]
    fenceposts: NDArray[np.float32]
    evidence: list[float]


def read_paragraph(
    reader: Reader, words: Sequence[str], given_starts: Sequence[bool | None]
) -> Iterator[Stretch]:
    """Each window begins at the last sentence start that the one before it found.

    A window is read by itself, so no text's result depends on its batch. A decision once made
    stands, so a Doc that carries our sentence starts gets the same windows again.
    """
    pieces = reader.tokenizer(words)
    offsets = list(accumulate(map(len, pieces), initial=0))
    starts = [True, *given_starts[1:]]
    evidence = [0.0] * len(words)
    first = 0
    while first < len(words):
        for size in WINDOW_SIZES:
            end = bisect_right(offsets, offsets[first] + size) - 1
            reading = reader.read(pieces[first:end])
            scores = reading.boundaries.tolist()
            settled = end if end == len(words) else end - min(MARGIN_WORDS, (end - first) // 4)
            for word in range(first + 1, settled):
                evidence[word] = scores[word - first][EDU]
                if starts[word] is None:
                    starts[word] = scores[word - first][SENTENCE] > SENTENCE_LOG_ODDS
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
            )
        first = cuts[-1]


def tree_of(reader: Reader, stretch: Stretch) -> Tree:
    tags = [reader.tags[i] for i in stretch.tag_scores.argmax(-1).tolist()]
    return best_tree(reader.label_scores(stretch.fenceposts), reader.labels, tags)
