"""A discourse tree as binary splits, which is how it is parsed and scored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..data.discourse import NUCLEUS, SATELLITE, SPAN, DiscourseTree, Node

BOTH, LEFT, RIGHT = "NN", "NS", "SN"  # where the nucleus is


class Split(NamedTuple):
    """The EDUs from `start` up to `middle`, and those from there up to `end`."""

    start: int
    middle: int
    end: int
    nuclearity: str
    relation: str


def splits_of(tree: DiscourseTree) -> list[Split]:
    """Right-binarised, and in pre-order."""
    splits = (split for index in range(len(tree.nodes)) for split in _splits(tree, index))
    return sorted(splits, key=lambda split: (split.start, -split.end))


def _splits(tree: DiscourseTree, index: int) -> Iterator[Split]:
    """Satellites on the right attach before those on the left."""
    children, end = [tree.nodes[child] for child in tree.children[index]], tree.nodes[index].end
    nucleus = None
    for child in children:
        relation = str(child.relation)
        if child.nuclearity == SATELLITE and nucleus:
            yield Split(nucleus.start, child.start, child.end, LEFT, relation)
        elif child.nuclearity == SATELLITE:
            yield Split(child.start, child.end, end, RIGHT, relation)
        else:
            nucleus = child
            if children[-1].nuclearity == NUCLEUS and child.end < end:
                yield Split(child.start, child.end, end, BOTH, relation)


def tree_from_splits(splits: Sequence[Split], edu_count: int) -> DiscourseTree:
    """A run of nuclei in one relation becomes one node."""
    by_extent = {(split.start, split.end): split for split in splits}
    nodes, pending = [], [Node(0, edu_count)]
    while pending:
        nodes.append(node := pending.pop())
        if (split := by_extent.get((node.start, node.end))) is None:
            continue
        start, middle, end, nuclearity, relation = split
        if nuclearity != BOTH:
            roles = [(NUCLEUS, SPAN), (SATELLITE, relation)][:: 1 if nuclearity == LEFT else -1]
            pending += Node(middle, end, *roles[1]), Node(start, middle, *roles[0])
            continue
        starts = [start, middle]
        while (rest := by_extent.get((starts[-1], end))) and rest[3:] == split[3:]:
            starts.append(rest.middle)
        extents = zip(starts, [*starts[1:], end], strict=True)
        pending += reversed([Node(*extent, NUCLEUS, relation) for extent in extents])
    return DiscourseTree(tuple(nodes))
