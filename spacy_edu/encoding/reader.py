"""The interface of a running encoder, which is the same on ONNX Runtime and on torch."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .pieces import PieceTokenizer

EDU, SENTENCE = 0, 1
_NO_SYNTAX = np.zeros((0, 0), np.float32)


class Reading(NamedTuple):
    """What the encoder gives for one window of words."""

    # A row for each word. Each head has two columns: the log-odds of an EDU and a sentence start.
    boundaries: NDArray[np.float32]
    # The transformer's vector for each word.
    vectors: NDArray[np.float32]
    # These two are empty if the encoder makes no constituency trees.
    tag_scores: NDArray[np.float32] = _NO_SYNTAX
    # A vector for the gap before each word and after the last, from which spans are scored.
    fenceposts: NDArray[np.float32] = _NO_SYNTAX

    def of_head(self, head: int) -> NDArray[np.float32]:
        """Give one head's two columns, which `EDU` and `SENTENCE` index."""
        return self.boundaries[:, 2 * head : 2 * head + 2]


class Reader(Protocol):
    """An encoder that is ready to run. `labels` are phrase labels, and `heads` boundary heads."""

    tokenizer: PieceTokenizer
    tags: list[str]
    labels: list[str]
    heads: list[str]

    def read(self, window: Sequence[list[int]]) -> Reading:
        """Encode a window, which is given as the piece ids of each word."""

    def label_scores(self, fenceposts: NDArray[np.float32]) -> NDArray[np.float32]:
        """Score each phrase label for all of a sentence's spans, in the order of `span_indices`.

        Label 0 means that the span is no phrase, and always scores 0.
        """


@lru_cache(maxsize=64)
def span_indices(length: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """List the start and the end of each span of a sentence, in the order of `triu_indices`."""
    starts, lasts = np.triu_indices(length)
    return starts.astype(np.int64), lasts.astype(np.int64) + 1
