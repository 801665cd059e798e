"""Converts between constituency trees and benepar's charts.

A chart has one label for each span of a sentence. Phrases that cover the same words share a joined
label, such as S::VP.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...data.syntax_tree import SyntaxTree
from ...encoding.reader import Reader, span_indices
from ...encoding.windows import Stretch

CHAIN = "::"


def chart_labels(tree: SyntaxTree) -> dict[tuple[int, int], str]:
    """Give the chart label of each span that is a phrase."""
    labels: dict[tuple[int, int], str] = {}
    for start, end, label in tree.phrases:
        above = labels.get((start, end))
        labels[start, end] = f"{above}{CHAIN}{label}" if above else label
    return labels


def chart_tree(reader: Reader, stretch: Stretch) -> SyntaxTree:
    """Find the best constituency tree for a stretch, from the encoder's scores."""
    tags = [reader.tags[i] for i in stretch.tag_scores.argmax(-1).tolist()]
    return best_tree(reader.label_scores(stretch.fenceposts), reader.labels, tags)


def best_tree(
    scores: NDArray[np.float32], labels: Sequence[str], tags: Sequence[str]
) -> SyntaxTree:
    """Find the tree with the highest sum of span scores, by the CKY algorithm.

    `scores` has a row for each span, in the order of `triu_indices`. Label 0 means no phrase. The
    result is the tree that benepar's decoder finds, but that decoder differentiates through the
    chart, and needs torch.
    """
    length = len(tags)
    starts, ends = span_indices(length)
    label_ids = scores.argmax(-1)
    label_ids[length - 1] = scores[length - 1, 1:].argmax() + 1  # the root is always a phrase
    chosen = np.flatnonzero(label_ids)
    spans = list(zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True))
    label_of = dict(zip(spans, label_ids[chosen].tolist(), strict=True))
    # If the spans that score above 0 fit in one tree, as they mostly do, no tree can score more.
    if _any_cross(spans):
        spans = _best_spans(scores[np.arange(len(scores)), label_ids], length)
    phrases = (
        (*span, label)
        for span in spans
        if span in label_of
        for label in labels[label_of[span]].split(CHAIN)
    )
    return SyntaxTree.normalised(tags, phrases)


def _any_cross(spans: Sequence[tuple[int, int]]) -> bool:
    """Say whether two spans overlap with neither inside the other."""
    open_ends: list[int] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and open_ends[-1] < end:
            return True
        open_ends.append(end)
    return False


def _best_spans(scores: NDArray[np.float32], length: int) -> list[tuple[int, int]]:
    """Find the spans of the binary tree with the highest sum, given one score for each span."""
    starts, ends = span_indices(length)
    # The best score of each span, by its start or its end, and its width.
    by_start, by_end = np.zeros((2, length + 1, length + 1))
    by_start[starts, ends - starts] = scores
    by_end[1:, 1] = by_start[:-1, 1]
    for width in range(2, length):
        count = length - width + 1
        splits = by_start[:count, 1:width] + by_end[width:, width - 1 : 0 : -1]
        best = by_start[:count, width]
        best += np.maximum.reduce(splits, 1)
        by_end[width:, width] = best

    spans = []
    pending = [(0, length)]
    while pending:
        start, width = pending.pop()
        end = start + width
        spans.append((start, end))
        if width == 2:
            pending += [(start + 1, 1), (start, 1)]
        elif width > 2:
            left = int((by_start[start, 1:width] + by_end[end, width - 1 : 0 : -1]).argmax()) + 1
            pending += [(start + left, width - left), (start, left)]
    return spans
