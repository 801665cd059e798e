"""Discourse trees as plain data. They are flat lists, so that nothing recurses on their depth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

NUCLEUS, SATELLITE, SPAN = "nucleus", "satellite", "span"
VERSION = 1


class TreeFault(ValueError):
    """What is given is no tree. The message says why."""


class Node(NamedTuple):
    """The EDUs from `start` up to `end`, and their role under their parent. A root has none."""

    start: int
    end: int
    nuclearity: str | None = None
    relation: str | None = None


@dataclass(frozen=True)
class DiscourseTree:
    """The nodes in pre-order. A forest has several roots, and an unattached EDU is one.

    A node's children are several nuclei, or else one nucleus and its satellites.
    """

    nodes: tuple[Node, ...]

    @property
    def edu_count(self) -> int:
        return self.nodes[-1].end

    @cached_property
    def parents(self) -> list[int | None]:
        parents: list[int | None] = []
        above: list[int] = []
        for index, node in enumerate(self.nodes):
            while above and self.nodes[above[-1]].end <= node.start:
                above.pop()
            parents.append(above[-1] if above else None)
            above.append(index)
        return parents

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.nodes]
        for index, parent in enumerate(self.parents):
            if parent is not None:
                children[parent].append(index)
        return children

    @cached_property
    def roots(self) -> list[int]:
        return [index for index, parent in enumerate(self.parents) if parent is None]

    def nuclei(self, index: int) -> list[int]:
        return [own for own in self.children[index] if self.nodes[own].nuclearity == NUCLEUS]

    def under(self, index: int) -> "DiscourseTree":
        """The subtree of a node, with its EDUs counted from 0."""
        first, end = self.nodes[index][:2]
        inside = takewhile(
            lambda node: node.start < end, self.nodes[index + 1 : index + 2 * (end - first)]
        )
        moved = (Node(start - first, stop - first, *role) for start, stop, *role in inside)
        return DiscourseTree((Node(0, end - first), *moved))

    def to_json(self) -> dict[str, Any]:
        return {"version": VERSION, "nodes": [node._asdict() for node in self.nodes]}

    @classmethod
    def from_json(cls, stored: Any, edu_count: int) -> "DiscourseTree | None":
        try:
            if stored["version"] != VERSION:
                raise TreeFault(f"it has version {stored['version']}: upgrade spacy-edu")
            nodes = [Node(**node) for node in stored["nodes"]]
        except (TypeError, KeyError) as error:
            raise TreeFault("a node needs a start, an end, a nuclearity and a relation") from error
        return checked_tree(nodes, edu_count)


Child = tuple[int, str | None, str | None]  # a built node, its nuclearity and its relation


class TreeBuilder:
    """Builds from the leaves up. The first nodes are the EDUs."""

    def __init__(self, edu_count: int) -> None:
        self._count = edu_count
        self._extents = [(edu, edu + 1) for edu in range(edu_count)]
        self._children: list[Sequence[Child]] = [()] * edu_count

    def join(self, given: Iterable[Child]) -> int:
        """A node over these. A satellite among several nuclei goes to the one before it."""
        children = sorted(given, key=lambda child: self._extents[child[0]])
        if len(children) == 1:
            return children[0][0]
        self._require_adjacent([child[0] for child in children])
        if not all(own in (NUCLEUS, SATELLITE) and _is_name(name) for _, own, name in children):
            raise TreeFault(f"a child in {self._units(children)} lacks its role or its relation")
        places = [i for i, child in enumerate(children) if child[1] == NUCLEUS]
        if not places:
            raise TreeFault(f"{self._units(children)} have no nucleus")
        first, end = places[0], places[-1] + 1
        if len(places) == len(children):
            return self._added(children)
        nucleus = children[first][0]
        if len(places) > 1:
            parts = (children[a:b] for a, b in pairwise([*places, end]))
            nucleus = self._added([(self.join(own), NUCLEUS, own[0][2]) for own in parts])
        return self._added([*children[:first], (nucleus, NUCLEUS, SPAN), *children[end:]])

    def tree(self, roots: Iterable[int]) -> DiscourseTree | None:
        """None if nothing was joined, and there is more than one EDU."""
        ordered = sorted(roots, key=self._extents.__getitem__)
        self._require_adjacent(ordered)
        edges = [edge for root in ordered for edge in self._extents[root]]
        if edges[:1] + edges[-1:] != [0, self._count]:
            raise TreeFault(f"it does not cover the {self._count} units")
        nodes: list[Node] = []
        pending: list[Child] = [(root, None, None) for root in reversed(ordered)]
        while pending:
            index, *role = pending.pop()
            nodes.append(Node(*self._extents[index], *role))
            pending += reversed(self._children[index])
        return DiscourseTree(tuple(nodes)) if len(ordered) < max(2, self._count) else None

    def _added(self, children: Sequence[Child]) -> int:
        self._extents.append((self._extents[children[0][0]][0], self._extents[children[-1][0]][1]))
        self._children.append(children)
        return len(self._extents) - 1

    def _require_adjacent(self, nodes: Sequence[int]) -> None:
        for (_, end), (start, _) in pairwise(map(self._extents.__getitem__, nodes)):
            if end != start:
                raise TreeFault(f"a link goes from unit {end} across others to unit {start + 1}")

    def _units(self, children: Sequence[Child]) -> str:
        first, last = (self._extents[children[i][0]] for i in (0, -1))
        return f"units {first[0] + 1} to {last[1]}"


def checked_tree(nodes: Sequence[Node], edu_count: int) -> DiscourseTree | None:
    """From nodes in pre-order that nobody has checked."""
    if not all(type(a) is type(b) is int and 0 <= a < b <= edu_count for a, b, *_ in nodes):
        raise TreeFault(f"a node lies outside the {edu_count} units")
    given, builder = DiscourseTree(tuple(nodes)), TreeBuilder(edu_count)
    built = [node.start for node in nodes]
    for index in reversed(range(len(nodes))):
        node, children = nodes[index], given.children[index]
        inside = (nodes[children[0]].start, nodes[children[-1]].end) if children else None
        if (inside or (node.start, node.start + 1)) != node[:2]:
            raise TreeFault(f"the children of units {node.start + 1} to {node.end} do not fill it")
        if children:
            built[index] = builder.join((built[own], *nodes[own][2:]) for own in children)
    return builder.tree(built[root] for root in given.roots)


def _is_name(relation: object) -> bool:
    return isinstance(relation, str) and bool(relation.strip())
