"""Between trees and benepar's charts, where a unary chain is one label such as S::VP."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..tree import Tree

CHAIN = "::"


def chart_labels(tree: Tree) -> dict[tuple[int, int], str]:
    """The label of each span that is a phrase."""
    labels: dict[tuple[int, int], str] = {}
    for start, end, label in tree.phrases:
        above = labels.get((start, end))
        labels[start, end] = f"{above}{CHAIN}{label}" if above else label
    return labels


def best_tree(scores: NDArray[np.float32], labels: Sequence[str], tags: Sequence[str]) -> Tree:
    """CKY over span scores in the order of `triu_indices`. Label 0 means no phrase.

    It finds the tree that benepar's decoder does, without differentiating through the chart.
    """
    length = len(tags)
    firsts, lasts = np.triu_indices(length)
    label_ids = np.zeros((length, length + 1), dtype=int)  # by start and width
    label_ids[firsts, lasts + 1 - firsts] = scores.argmax(-1)
    label_ids[0, length] = scores[length - 1, 1:].argmax() + 1
    by_start = np.zeros((length, length + 1))
    by_start[firsts, lasts + 1 - firsts] = scores.max(-1)
    by_end = np.zeros((length + 1, length + 1))
    by_end[1:, 1] = by_start[:, 1]
    left_widths = np.zeros_like(label_ids)
    for width in range(2, length + 1):
        count = length - width + 1
        splits = by_start[:count, 1:width] + by_end[width:, width - 1 : 0 : -1]
        left_widths[:count, width] = splits.argmax(-1) + 1
        by_start[:count, width] += splits.max(-1)
        by_end[width:, width] = by_start[:count, width]

    phrases = []
    pending = [(0, length)]
    while pending:
        start, width = pending.pop()
        chain = labels[label_ids[start, width]]
        phrases += [(start, start + width, label) for label in chain.split(CHAIN)]
        if width > 1:
            left = int(left_widths[start, width])
            pending += [(start + left, width - left), (start, left)]
    return Tree.normalised(tags, phrases)
