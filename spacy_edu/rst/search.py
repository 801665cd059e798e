"""From split scores to a tree: top down for its shape, then bottom up for its labels."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..data.relations import relation_class
from .binary import RIGHT, Split
from .network import Scorer

Extent = tuple[int, int]
Label = tuple[str, str]  # nuclearity and relation
# A span that is less likely than this is split only if it is a likelier one's best child.
LEAST_PROBABILITY = 0.01
# The network is too sure of its splits.
_TEMPERATURE = 1.5


def best_shape(scorer: Scorer, count: int) -> dict[tuple[int, int, int], float]:
    """The start, middle and end of each split of the tree that expects the most right spans."""
    probabilities: dict[Extent, float] = defaultdict(float, {(0, count): 1.0})
    waiting: dict[int, set[int]] = defaultdict(set, {count: {0}})
    candidates: dict[Extent, list[int]] = {}
    for width in range(count, 1, -1):
        starts = sorted(waiting.pop(width, ()))
        for start, odds in zip(starts, _split_probabilities(scorer, starts, width), strict=True):
            end, best = start + width, int(odds.argmax())
            mass = odds * probabilities[start, end]
            offsets = sorted({best, *np.flatnonzero(mass > LEAST_PROBABILITY / 10).tolist()})
            candidates[start, end] = [start + 1 + offset for offset in offsets]
            for offset in offsets:
                for child in ((start, start + 1 + offset), (start + 1 + offset, end)):
                    probabilities[child] += float(mass[offset])
                    if offset == best or probabilities[child] > LEAST_PROBABILITY:
                        waiting[child[1] - child[0]].add(child[0])

    totals: dict[Extent, float] = {(edu, edu + 1): 0.0 for edu in range(count)}
    middles = {}
    for (start, end), own in reversed(candidates.items()):
        sums = {m: totals.get((start, m), -np.inf) + totals.get((m, end), -np.inf) for m in own}
        middles[start, end] = max(sums, key=sums.__getitem__)
        totals[start, end] = sums[middles[start, end]] + probabilities[start, end]
    shape, pending = {}, [(0, count)]
    while pending:
        start, end = pending.pop()
        if middle := middles.get((start, end)):
            shape[start, middle, end] = probabilities[start, end]
            pending += (middle, end), (start, middle)
    return shape


def _split_probabilities(scorer: Scorer, starts: Sequence[int], width: int) -> np.ndarray:
    if not starts or width == 2:
        return np.ones((len(starts), 1))
    firsts = np.repeat(starts, width - 1)
    middles = firsts + np.tile(np.arange(1, width), len(starts))
    scores = scorer.split_scores(firsts, middles, firsts + width)
    return _softmax(scores.reshape(len(starts), -1) / _TEMPERATURE)


def labelled(
    scorer: Scorer, shape: dict[tuple[int, int, int], float], labels: Sequence[Label]
) -> tuple[dict[Split, float], int]:
    """The splits, and the most nuclear EDU. A label is the likeliest of the likeliest class."""
    if not shape:
        return {}, 0
    kinds = np.array([f"{nuclearity} {relation_class(name)}" for nuclearity, name in labels])
    is_alike = (kinds[:, None] == kinds).astype(np.float32)
    hidden, splits = scorer.hidden("label", *np.array(list(shape)).T), {}
    heads: dict[Extent, int] = {}
    for (start, middle, end), own in zip(reversed(shape), hidden[::-1], strict=True):
        left, right = heads.get((start, middle), start), heads.get((middle, end), middle)
        odds = _softmax(scorer.label_scores(own, left, right))
        label = labels[int((odds * is_alike[(is_alike @ odds).argmax()]).argmax())]
        heads[start, end] = right if label[0] == RIGHT else left
        score = shape[start, middle, end] * float((is_alike @ odds).max())
        splits[Split(start, middle, end, *label)] = round(min(score, 1.0), 3)
    return splits, heads[start, end]


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)
