"""Gives each node of a parsed discourse tree a score: the probability that it is attached rightly.

A node is attached rightly if two things hold. Its place is right: an annotator would have the same
node under the same parent. And its label is right: its nuclearity and its relation's class. The
search's own probabilities rank nodes well, but are far off as probabilities. So two logistic
regressions turn them into one for the place and one for the label, and the score is their product.

One set of weights serves every parser. `benchmarks/tree_scores.py` fitted it to the trees that two
English parsers gave GUM dev. A parser may store a `Calibration` too, which corrects that product
for its own treebank.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from math import log
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..data.discourse import SATELLITE, SPAN, DiscourseTree, Node
from ..data.relations import relation_class
from .search import Decision

Table = NDArray[np.float64]
# What a node is to its parent. A list is a node with several nuclei.
ROLES = A_SATELLITE, ITS_NUCLEUS, IN_A_LIST = range(3)
# A row for each role, and a column for each of `node_features`.
PLACE_WEIGHTS = np.array(
    [
        [0.39, 0.22, 0.27, 0.22, -0.74, -2.66, -0.37],
        [0.10, 0.22, 0.27, 0.20, -0.74, -2.69, -0.34],
        [0.79, 0.25, 0.21, 0.22, -0.65, -2.42, -0.69],
    ]
)
# Where the place is right, the label depends on just these columns.
LABEL_COLUMNS = [0, 3]
LABEL_WEIGHTS = np.array([[-0.31, 0.97], [-0.15, 1.06], [0.10, 0.95]])
_LEAST_PROBABILITY = 0.001
# The pull keeps a small dev set from moving the scores far.
_PULL_TO_UNCHANGED, _FITTING_STEPS = 2.0, 200


class Calibration(NamedTuple):
    """Corrects a score: its log-odds are multiplied by `slope`, and its role's shift is added."""

    slope: float = 1.0
    satellite: float = 0.0
    nucleus: float = 0.0
    in_a_list: float = 0.0

    @classmethod
    def fitted(cls, trees: Iterable[tuple[DiscourseTree, DiscourseTree]]) -> "Calibration":
        """Fit a logistic regression to pairs: a tree with uncorrected scores, and the gold tree."""
        nodes = [
            (_role(node), tree.score(index), is_right)
            for tree, gold in trees
            for index, (node, (_, is_right)) in enumerate(
                zip(tree.nodes[1:], verdicts(tree, gold), strict=True), start=1
            )
        ]
        roles, scores, are_right = np.array(nodes, float).reshape(-1, 3).T
        inputs, unchanged = _calibration_inputs(scores, roles.astype(np.int64)), np.array(cls())
        weights, pull = unchanged, _PULL_TO_UNCHANGED * np.eye(len(unchanged))
        for _ in range(_FITTING_STEPS):
            odds = _logistic(inputs, weights)
            gradient = inputs.T @ (odds - are_right) + pull @ (weights - unchanged)
            # A bound on the curvature, in place of the curvature, keeps a step from overshooting.
            weights = weights - np.linalg.solve(inputs.T @ inputs / 4 + pull, gradient)
        return cls(*weights.round(3).tolist())


def with_node_scores(
    tree: DiscourseTree,
    decisions: Sequence[Decision],
    cuts: Collection[int],
    calibration: Calibration | None = None,
) -> DiscourseTree:
    """Score the nodes of the tree that these decisions made. `cuts` is as for `node_features`."""
    if not decisions:
        return tree
    roles, features = node_features(tree, decisions, cuts)
    of_place = _logistic(features, PLACE_WEIGHTS[roles])
    of_label = _logistic(features[:, LABEL_COLUMNS], LABEL_WEIGHTS[roles])
    scores = of_place * of_label
    if calibration:
        scores = _logistic(_calibration_inputs(scores, roles), np.array(calibration))
    return DiscourseTree(tree.nodes, (None, *scores.round(3).clip(_LEAST_PROBABILITY).tolist()))


def attachments(tree: DiscourseTree) -> Iterator[tuple[object, object]]:
    """Yield the place and the label of each node but the root."""
    for node, parent in zip(tree.nodes, tree.parents, strict=True):
        if parent is not None:
            label = node.nuclearity, relation_class(node.relation or "")
            yield (node[:2], tree.nodes[parent][:2]), label


def verdicts(tree: DiscourseTree, gold: DiscourseTree) -> list[tuple[bool, bool]]:
    """Say of each node but the root whether its place is right, and whether its label is too."""
    right = dict(attachments(gold))
    return [(place in right, right.get(place) == label) for place, label in attachments(tree)]


def node_features(
    tree: DiscourseTree, decisions: Sequence[Decision], cuts: Collection[int]
) -> tuple[NDArray[np.int64], Table]:
    """Give the role of each node but the root, and a row of what its score depends on.

    The columns are: 1; the log odds of the parent's span, of the node's span within it, and of the
    label; whether the parent starts or ends at a cut; whether it is made of whole parts; and the
    logarithm of its number of EDUs.
    `cuts` holds the EDUs at which a long text was cut into parts. The search could not cross
    them, so it is too sure of what lies beside them.
    """
    by_extent = {(decision.split.start, decision.split.end): decision for decision in decisions}
    part_edges = {0, *cuts, tree.edu_count} if cuts else set()
    rows = np.empty((len(tree.nodes), 7))
    for parent, children in zip(tree.nodes, tree.children, strict=True):
        if not children:
            continue
        top = by_extent[parent[:2]]
        is_at_cut = parent.start in cuts or parent.end in cuts
        is_whole_parts = parent.start in part_edges and parent.end in part_edges
        of_parent = is_at_cut, is_whole_parts, log(parent.end - parent.start)
        # A list's nuclei are split off one by one, and the last two by the same split.
        splits = [by_extent[tree.nodes[child].start, parent.end] for child in children[:-1]]
        of_middles = list(accumulate((split.of_middle for split in splits), mul))
        for child, of_middle in zip(children, [*of_middles, of_middles[-1]], strict=True):
            role = _role(tree.nodes[child])
            of_label = top.of_nuclearity if role == ITS_NUCLEUS else top.of_class
            rows[child] = role, top.of_span, of_middle, of_label, *of_parent
    roles, features = rows[1:, 0].astype(np.int64), rows[1:]
    features[:, 0], features[:, 1:4] = 1, _log_odds(features[:, 1:4])
    return roles, features


def _calibration_inputs(scores: Table, roles: NDArray[np.int64]) -> Table:
    return np.column_stack([_log_odds(scores), np.eye(len(ROLES))[roles]])


def _log_odds(probabilities: Table) -> Table:
    clipped = probabilities.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return np.log(clipped / (1 - clipped))


def _logistic(features: Table, weights: Table) -> Table:
    return 1 / (1 + np.exp(-(features * weights).sum(1)))


def _role(node: Node) -> int:
    if node.nuclearity == SATELLITE:
        return A_SATELLITE
    return ITS_NUCLEUS if node.relation == SPAN else IN_A_LIST
