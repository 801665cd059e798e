"""Makes each connective a signal of the relation that it marks in a discourse tree."""

import re
from bisect import bisect_right
from dataclasses import replace

from ..data.connectives import Connective
from ..data.discourse import SATELLITE, SPAN, DiscourseTree, Signal
from ..data.document import Document

_WORD = re.compile(r"\S+")


def signalled_tree(document: Document) -> DiscourseTree | None:
    """Give the document's tree, with a signal for each connective that the finder found.

    A connective gets none if its words are in a signal already, or both arguments in one EDU.
    """
    tree = document.checked_rst_tree()
    linking = (c for c in document.connectives or () if c.arguments and all(c.arguments))
    found = [connective for connective in linking if connective.score is not None]
    if tree is None or not found:
        return tree
    starts = [edu.start for edu in document.require_edus()]
    taken = {start for s in tree.all_signals() if s.type == "dm" for start, _ in s.words}
    # The halves of a pair have the same sense and arguments, and are one signal.
    words: dict[object, list[tuple[int, int]]] = {}
    nodes = {}
    for connective in (c for c in found if c.start not in taken):
        key = connective.senses, connective.arguments
        nodes[key] = _marked_node(
            tree, *(bisect_right(starts, at) - 1 for at in _places(connective))
        )
        inside = _WORD.finditer(document.text, connective.start, connective.end)
        words.setdefault(key, []).extend(word.span() for word in inside)
    signals = [
        (tree.nodes[node][:2], Signal("dm", "dm", tuple(words[key]), "auto"))
        for key, node in nodes.items()
        if node is not None
    ]
    return replace(tree, signals=(*tree.signals, *signals))


def _places(connective: Connective) -> tuple[int, int]:
    """Give the offset of Arg2's start, and that of the nearest character of Arg1."""
    other, own = connective.arguments
    return own[0][0], other[0][0] if other[0][0] > own[0][0] else other[-1][1] - 1


def _marked_node(tree: DiscourseTree, own: int, other: int) -> int | None:
    """Give the node that bears the relation between two EDUs, where their branches meet."""
    if own == other or min(own, other) < 0:
        return None
    sides = []
    for edu, across in ((own, other), (other, own)):
        node = tree.indices[edu, edu + 1]
        while (parent := tree.parents[node]) is not None:
            if tree.nodes[parent].start <= across < tree.nodes[parent].end:
                break
            node = parent
        else:
            return None  # they lie in two trees of a forest
        sides.append(node)
    is_nucleus = tree.nodes[sides[0]].relation == SPAN
    return sides[1] if is_nucleus and tree.nodes[sides[1]].nuclearity == SATELLITE else sides[0]
