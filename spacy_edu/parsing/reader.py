"""What the windows need from an encoder, whichever library runs it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .pieces import PieceTokenizer

EDU, SENTENCE = 0, 1


class Reading(NamedTuple):
    """All that one pass over a window gives."""

    boundaries: NDArray[np.float32]  # a word's log-odds of opening an EDU, and a sentence
    tag_scores: NDArray[np.float32]
    # One before each word and one after the last, already through the span scorer's first layer.
    fenceposts: NDArray[np.float32]


class Reader(Protocol):
    tokenizer: PieceTokenizer
    tags: list[str]
    labels: list[str]

    def read(self, window: Sequence[list[int]]) -> Reading:
        """`window` holds each word's pieces."""

    def label_scores(self, fenceposts: NDArray[np.float32]) -> NDArray[np.float32]:
        """For one sentence's spans, in the order of `triu_indices`. Label 0 scores 0."""
