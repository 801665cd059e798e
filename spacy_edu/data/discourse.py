"""Discourse (RST) trees as plain data, and a builder that checks them.

A tree is a flat list of nodes, so that no code recurses on its depth. eRST's signals and secondary
edges know a node by its extent, which no other node of its tree has.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from .pickling import public

Extent = tuple[int, int]  # the index of a span's first EDU, and the index after its last
NUCLEUS, SATELLITE, SPAN = "nucleus", "satellite", "span"
# The versions of a stored tree: plain, with scores, and with signals or secondary edges.
VERSIONS = VERSION, SCORED_VERSION, SIGNALLED_VERSION = 1, 2, 3


class Signal(NamedTuple):
    """Something in the text that shows a relation, such as a connective or a question mark.

    type, subtype: its kind, in eRST's terms. Both are "dm", discourse marker, for a connective.
    words: each of its words' character offsets. A signal such as a heading's layout has none.
    status: rstWeb's note on whether it was checked, such as "gold".
    """

    type: str
    subtype: str
    words: tuple[tuple[int, int], ...] = ()
    status: str | None = None

    def to_json(self) -> dict[str, Any]:
        record = {"type": self.type, "subtype": self.subtype, "words": list(map(list, self.words))}
        return record if self.status is None else record | {"status": self.status}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Signal":
        words = tuple((start, end) for start, end in record["words"])
        if not all(type(start) is type(end) is int and 0 <= start < end for start, end in words):
            raise ValueError("bad offsets")
        status = None if record.get("status") is None else str(record["status"])
        return cls(str(record["type"]), str(record["subtype"]), words, status)


class SecondaryEdge(NamedTuple):
    """A relation from one node to another that the tree has no room for, with its signals."""

    source: Extent
    target: Extent
    relation: str
    signals: tuple[Signal, ...] = ()


class TreeFault(ValueError):
    """The given nodes or links do not form a discourse tree. The message says why."""


@public
class Node(NamedTuple):
    """The EDUs from `start` up to `end`, and their role under their parent. A root has no role.

    A node's score is not here but in its tree: `tree.score(index)`.
    """

    start: int
    end: int
    nuclearity: str | None = None
    relation: str | None = None


@public
@dataclass(frozen=True)
class DiscourseTree:
    """A discourse tree, as its nodes in pre-order. A node is known by its index in `nodes`.

    A node's children are several nuclei, or else one nucleus and its satellites. An unfinished
    tree is a forest: it has several roots, and an unattached EDU is one of them.

    `score(index)` gives a node's score. `scores` holds one for each node, or is empty if no node
    has one. `signals` pairs each signal with the extent of the node whose relation it shows.
    Two trees with the same nodes are equal, whatever their scores, signals and secondary edges.
    """

    nodes: tuple[Node, ...]
    scores: tuple[float | None, ...] = field(default=(), compare=False, repr=False)
    signals: tuple[tuple[Extent, Signal], ...] = field(default=(), compare=False, repr=False)
    secondary_edges: tuple[SecondaryEdge, ...] = field(default=(), compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return DiscourseTree.from_json, (self.to_json(), self.edu_count)  # that has a version

    @property
    def edu_count(self) -> int:
        return self.nodes[-1].end

    @cached_property
    def parents(self) -> list[int | None]:
        """The index of each node's parent. A root has None."""
        parents: list[int | None] = []
        ancestors: list[int] = []
        for index, node in enumerate(self.nodes):
            while ancestors and self.nodes[ancestors[-1]].end <= node.start:
                ancestors.pop()
            parents.append(ancestors[-1] if ancestors else None)
            ancestors.append(index)
        return parents

    @cached_property
    def children(self) -> list[list[int]]:
        """The indices of each node's children, in the text's order."""
        children: list[list[int]] = [[] for _ in self.nodes]
        for index, parent in enumerate(self.parents):
            if parent is not None:
                children[parent].append(index)
        return children

    @cached_property
    def roots(self) -> list[int]:
        """The indices of the nodes that have no parent."""
        return [index for index, parent in enumerate(self.parents) if parent is None]

    @cached_property
    def depths(self) -> list[int]:
        """How many nodes lie above each node. A root's depth is 0."""
        depths: list[int] = []
        for parent in self.parents:
            depths.append(0 if parent is None else depths[parent] + 1)
        return depths

    @cached_property
    def indices(self) -> dict[Extent, int]:
        """The index of each node, by its start and end."""
        return {node[:2]: index for index, node in enumerate(self.nodes)}

    @cached_property
    def node_signals(self) -> list[list[Signal]]:
        """The signals of each node's relation."""
        found: list[list[Signal]] = [[] for _ in self.nodes]
        for extent, signal in self.signals:
            found[self.indices[extent]].append(signal)
        return found

    def all_signals(self) -> list[Signal]:
        """List the signals of the nodes, and then those of the secondary edges."""
        of_edges = (signal for edge in self.secondary_edges for signal in edge.signals)
        return [*(signal for _, signal in self.signals), *of_edges]

    def nuclei(self, index: int) -> list[int]:
        """List the indices of a node's children that are nuclei."""
        return [child for child in self.children[index] if self.nodes[child].nuclearity == NUCLEUS]

    def score(self, index: int) -> float | None:
        """Give the probability that the discourse parser attached this node rightly.

        Rightly means that its parent's span, its nuclearity and its relation's class are right.
        A root has None, and so has a node that an annotator attached.
        """
        return self.scores[index] if self.scores else None

    def with_scores(self, by_extent: Mapping[Extent, float | None]) -> "DiscourseTree":
        """Give a copy with these scores, which are keyed by each node's start and end."""
        scores = tuple(by_extent.get(node[:2]) if node.nuclearity else None for node in self.nodes)
        return replace(self, scores=scores if any(s is not None for s in scores) else ())

    def subtree_indices(self, index: int) -> range:
        """Give the indices of a node and of all the nodes under it."""
        end = self.nodes[index].end
        return range(index, bisect_left(self.nodes, end, index, key=lambda node: node.start))

    def under(self, index: int) -> "DiscourseTree":
        """Give the subtree of a node, with its scores but no signals. Its EDUs count from 0."""
        first, end = self.nodes[index][:2]
        below = slice(index + 1, self.subtree_indices(index).stop)
        moved = (Node(a - first, b - first, *role) for a, b, *role in self.nodes[below])
        scores = self.scores and (None, *self.scores[below])
        return DiscourseTree((Node(0, end - first), *moved), scores)

    def to_json(self) -> dict[str, Any]:
        """Give the tree as plain data. If the tree has scores, each node has a "score"."""
        records = [node._asdict() for node in self.nodes]
        for record, score in zip(records, self.scores, strict=bool(self.scores)):
            record["score"] = score
        if not self.signals and not self.secondary_edges:
            return {"version": SCORED_VERSION if self.scores else VERSION, "nodes": records}
        for record, signals in zip(records, self.node_signals, strict=True):
            record["signals"] = [signal.to_json() for signal in signals]
        edges = [
            {"source": self.indices[source], "target": self.indices[target], "relation": relation}
            | {"signals": [signal.to_json() for signal in signals]}
            for source, target, relation, signals in self.secondary_edges
        ]
        return {"version": SIGNALLED_VERSION, "nodes": records, "secondary_edges": edges}

    @classmethod
    def from_json(cls, stored: Any, edu_count: int) -> "DiscourseTree | None":
        """Check and read what `to_json` gave. The result is None if no EDU is attached."""
        try:
            if stored["version"] not in VERSIONS:
                raise TreeFault(f"it has version {stored['version']}: upgrade spacy-edu")
            records = [{**record} for record in stored["nodes"]]
            scores = [record.pop("score", None) for record in records]
            signals = [record.pop("signals", ()) for record in records]
            nodes = [Node(**record) for record in records]
        except (TypeError, KeyError) as error:
            raise TreeFault("a node needs a start, an end, a nuclearity and a relation") from error
        for score in scores:
            if score is not None and not (type(score) in (int, float) and 0 <= score <= 1):
                raise TreeFault(f"a node's score must lie between 0 and 1, got {score!r:.40}")
        tree = checked_tree(nodes, edu_count)
        # An only child is merged with its parent, whose role and score count.
        extents = (node[:2] for node in reversed(nodes))
        tree = tree and tree.with_scores(dict(zip(extents, reversed(scores), strict=True)))
        return tree and _with_stored_signals(
            tree, nodes, signals, stored.get("secondary_edges", ())
        )


def _with_stored_signals(
    tree: DiscourseTree, nodes: Sequence[Node], signals: Sequence[Any], edges: Any
) -> DiscourseTree:
    """Add the `signals` of each of the stored `nodes`, and the `edges` between those nodes."""
    extents = {index: node[:2] for index, node in enumerate(nodes) if node[:2] in tree.indices}
    try:
        of_nodes = [(extents[i], s) for i, records in enumerate(signals) for s in records]
        return replace(
            tree,
            signals=tuple((extent, Signal.from_json(record)) for extent, record in of_nodes),
            secondary_edges=tuple(
                SecondaryEdge(
                    extents[edge["source"]],
                    extents[edge["target"]],
                    str(edge["relation"]),
                    tuple(map(Signal.from_json, edge["signals"])),
                )
                for edge in edges
            ),
        )
    except (TypeError, KeyError, ValueError) as error:
        raise TreeFault(
            "a signal needs a type, a subtype and its words' offsets, and a secondary edge needs "
            "the indices of two nodes, a relation and signals"
        ) from error


Child = tuple[int, str | None, str | None]  # a builder's node, its nuclearity and its relation


class TreeBuilder:
    """Builds a discourse tree from the leaves up, and raises `TreeFault` if it is malformed.

    The builder knows its nodes by number. The EDUs have the first numbers, counted from 0.
    """

    def __init__(self, edu_count: int) -> None:
        self._count = edu_count
        self._extents = [(edu, edu + 1) for edu in range(edu_count)]
        self._children: list[Sequence[Child]] = [()] * edu_count

    def join(self, given: Iterable[Child]) -> int:
        """Add a node over these children, and give its number.

        An only child gets no new node. Where there are both several nuclei and satellites, the
        nuclei get a node of their own, and a satellite between two of them joins the one before it.
        """
        children = sorted(given, key=lambda child: self._extents[child[0]])
        if len(children) == 1:
            return children[0][0]
        self._require_adjacent([child[0] for child in children])
        if not all(role in (NUCLEUS, SATELLITE) and _is_name(name) for _, role, name in children):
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
            nucleus = self._added([(self.join(part), NUCLEUS, part[0][2]) for part in parts])
        if (first, end) == (0, len(children)):  # every satellite lies between two nuclei
            return nucleus
        return self._added([*children[:first], (nucleus, NUCLEUS, SPAN), *children[end:]])

    def tree(self, roots: Iterable[int]) -> DiscourseTree | None:
        """Give the tree with these roots, or None if there are several EDUs and none is joined."""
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

    def extent(self, node: int) -> Extent:
        return self._extents[node]

    def _added(self, children: Sequence[Child]) -> int:
        self._extents.append((self._extents[children[0][0]][0], self._extents[children[-1][0]][1]))
        self._children.append(children)
        return len(self._extents) - 1

    def _require_adjacent(self, nodes: Sequence[int]) -> None:
        for (_, end), (start, _) in pairwise(map(self._extents.__getitem__, nodes)):
            if end != start:
                raise TreeFault(f"a link goes from unit {end} across others to unit {start + 1}")

    def _units(self, children: Sequence[Child]) -> str:
        """Name the EDUs under these children, for a message."""
        first, last = (self._extents[children[i][0]] for i in (0, -1))
        return f"units {first[0] + 1} to {last[1]}"


def checked_tree(nodes: Sequence[Node], edu_count: int) -> DiscourseTree | None:
    """Check a file's nodes, which are in pre-order, and build their tree as `TreeBuilder` does."""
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
            built[index] = builder.join((built[child], *nodes[child][2:]) for child in children)
    return builder.tree(built[root] for root in given.roots)


def _is_name(relation: object) -> bool:
    return isinstance(relation, str) and bool(relation.strip())
