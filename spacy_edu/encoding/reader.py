"""What the windows need from an encoder, whichever library runs it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .pieces import PieceTokenizer

EDU, SENTENCE = 0, 1
_NO_SYNTAX = np.zeros((0, 0), np.float32)


class Reading(NamedTuple):
    """All that one pass over a window gives."""

    # For each head in turn, a word's log-odds of opening an EDU, and a sentence.
    boundaries: NDArray[np.float32]
    # These two are empty for an encoder with no chart.
    tag_scores: NDArray[np.float32] = _NO_SYNTAX
    # One before each word and one after the last, already through the span scorer's first layer.
    fenceposts: NDArray[np.float32] = _NO_SYNTAX

    def of_head(self, head: int) -> NDArray[np.float32]:
        return self.boundaries[:, 2 * head : 2 * head + 2]


class Reader(Protocol):
    tokenizer: PieceTokenizer
    tags: list[str]
    labels: list[str]
    heads: list[str]

    def read(self, window: Sequence[list[int]]) -> Reading:
        """Encode a window, which holds each word's pieces."""

    def label_scores(self, fenceposts: NDArray[np.float32]) -> NDArray[np.float32]:
        """Score one sentence's spans, in the order of `span_indices`. Label 0 scores 0."""


@lru_cache(maxsize=64)
def span_indices(length: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The start and the end of each span of a sentence, in the order of `triu_indices`."""
    starts, lasts = np.triu_indices(length)
    return starts.astype(np.int64), lasts.astype(np.int64) + 1
