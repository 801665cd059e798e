"""Turns the network's scores into a discourse tree: first its shape, then its labels.

The tree is binary here. A split divides a span of EDUs in two, and its label is a nuclearity and a
relation. The search starts from subtrees, which it never divides. They are single EDUs, unless an
annotator has joined some.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..data.discourse import Extent
from ..data.relations import relation_class
from .binary import RIGHT, Split
from .network import Indices, Scorer

Label = tuple[str, str]  # nuclearity and relation
Probabilities = NDArray[np.floating]
# A span that is less likely than this is split only if it is a half of another's best split.
LEAST_PROBABILITY = 0.01
# The network is too sure of its splits, so their scores are divided by this.
TEMPERATURE = 1.5


class BareSplit(NamedTuple):
    """A split that has no label yet, with two probabilities.

    of_span: that the EDUs from `start` up to `end` form a node.
    of_middle: that such a node is split at `middle`.
    """

    start: int
    middle: int
    end: int
    of_span: float
    of_middle: float


class Decision(NamedTuple):
    """A split that the search chose, with the probabilities behind it.

    of_span, of_middle: as for a `BareSplit`.
    of_nuclearity: that the split has this nuclearity.
    of_class: that it has this nuclearity, and a relation of this class.
    """

    split: Split
    of_span: float
    of_middle: float
    of_nuclearity: float
    of_class: float

    def moved(self, offsets: Sequence[int]) -> "Decision":
        """Give the decision with each of its split's positions looked up in `offsets`."""
        start, middle, end, *label = self.split
        return Decision(Split(offsets[start], offsets[middle], offsets[end], *label), *self[1:])


def best_shape(scorer: Scorer, edges: Sequence[int]) -> list[BareSplit]:
    """Find the binary tree with the most correct spans to expect. List its splits in pre-order.

    `edges` holds the first EDU of each subtree, and then the end of the last one.
    """
    count = len(edges) - 1
    probabilities, candidates = _likely_spans(scorer, np.array(edges))
    # For each span, the number of right spans that the best tree over it can expect.
    expected: dict[Extent, float] = {(subtree, subtree + 1): 0.0 for subtree in range(count)}
    best_middles = {}
    for (start, end), middles in reversed(candidates.items()):
        sums = {
            middle: expected.get((start, middle), -np.inf) + expected.get((middle, end), -np.inf)
            for middle in middles
        }
        best_middles[start, end] = max(sums, key=sums.__getitem__)
        expected[start, end] = sums[best_middles[start, end]] + probabilities[start, end]
    shape, pending = [], [(0, count)]
    while pending:
        start, end = pending.pop()
        if middle := best_middles.get((start, end)):
            factors = probabilities[start, end], candidates[start, end][middle]
            shape.append(BareSplit(edges[start], edges[middle], edges[end], *factors))
            pending += (middle, end), (start, middle)
    return shape


def _likely_spans(
    scorer: Scorer, edges: Indices
) -> tuple[dict[Extent, float], dict[Extent, dict[int, float]]]:
    """Share the whole text's probability out among ever shorter spans, and pass over rare ones.

    The result has each span's probability, and the likely middles of each span that was split,
    with theirs. Longer spans come first. All positions are indices into `edges`.
    """
    count = len(edges) - 1
    probabilities: dict[Extent, float] = defaultdict(float, {(0, count): 1.0})
    starts_by_width: dict[int, set[int]] = defaultdict(set, {count: {0}})
    candidates: dict[Extent, dict[int, float]] = {}
    for width in range(count, 1, -1):
        starts = sorted(starts_by_width.pop(width, ()))
        rows = _middle_probabilities(scorer, edges, starts, width)
        for start, row in zip(starts, rows, strict=True):
            end, best = start + width, int(row.argmax())
            shares = row * probabilities[start, end]
            offsets = sorted({best, *np.flatnonzero(shares > LEAST_PROBABILITY / 10).tolist()})
            middles = candidates[start, end] = {}
            for offset in offsets:
                middle, share = start + 1 + offset, shares.item(offset)
                middles[middle] = row.item(offset)
                for child in ((start, middle), (middle, end)):
                    probabilities[child] += share
                    if offset == best or probabilities[child] > LEAST_PROBABILITY:
                        starts_by_width[child[1] - child[0]].add(child[0])
    return probabilities, candidates


def _middle_probabilities(
    scorer: Scorer, edges: Indices, starts: Sequence[int], width: int
) -> Probabilities:
    """Give a row for each span of this width, with the probability of each of its middles."""
    if not starts or width == 2:
        return np.ones((len(starts), 1))
    firsts = np.repeat(starts, width - 1)
    middles = firsts + np.tile(np.arange(1, width), len(starts))
    scores = scorer.split_scores(edges[firsts], edges[middles], edges[firsts + width])
    return _softmax(scores.reshape(len(starts), -1) / TEMPERATURE)


def labelled(
    scorer: Scorer, shape: Sequence[BareSplit], labels: Sequence[Label], heads: Mapping[Extent, int]
) -> tuple[list[Decision], int]:
    """Label the splits from the bottom up, and find the head of the whole: its most nuclear EDU.

    A split gets the likeliest label of its likeliest class. `heads` has each subtree's head.
    """
    same_nuclearity, same_class = _label_groups(tuple(labels))
    hidden = scorer.hidden("label", *np.array([split[:3] for split in shape]).T)
    heads, decisions = dict(heads), []
    for (start, middle, end, of_span, of_middle), row in zip(
        shape[::-1], hidden[::-1], strict=True
    ):
        left, right = heads[start, middle], heads[middle, end]
        by_label = _softmax(scorer.label_scores(row, left, right))
        by_class = same_class @ by_label
        best = int((by_label * same_class[by_class.argmax()]).argmax())
        split = Split(start, middle, end, *labels[best])
        heads[start, end] = right if split.nuclearity == RIGHT else left
        of_nuclearity = float(same_nuclearity[best] @ by_label)
        decisions.append(Decision(split, of_span, of_middle, of_nuclearity, by_class.item(best)))
    return decisions, heads[start, end]


@lru_cache(maxsize=4)
def _label_groups(labels: tuple[Label, ...]) -> tuple[Probabilities, Probabilities]:
    """Give two tables over pairs of labels: 1 for the same nuclearity, and 1 for that and class."""
    nuclearities = np.array([nuclearity for nuclearity, _ in labels])
    classes = np.array([f"{nuclearity} {relation_class(name)}" for nuclearity, name in labels])
    return (
        (nuclearities[:, None] == nuclearities).astype(np.float32),
        (classes[:, None] == classes).astype(np.float32),
    )


def _softmax(scores: Probabilities) -> Probabilities:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
