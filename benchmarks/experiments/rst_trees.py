"""Binary discourse trees over word offsets: read from .dis files, and scored as in Table 5."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from spacy_edu import EduError
from spacy_edu.evaluation.measures import Confusion

LEVELS = ("intra", "multi", "text")
MEASURES = ("span", "nuclearity", "relation")
_TEXT = re.compile(r"\(\s*text\s+_!.*?_!\s*\)", re.DOTALL)
_NODE = re.compile(
    r"\(\s*(Root|Nucleus|Satellite)\s*\(\s*(?:span|leaf)\s+(\d+)(?:\s+(\d+))?\s*\)"
    r"(?:\s*\(\s*rel2par\s+([^\s)]+))?"
)


@dataclass(frozen=True)
class Unit:
    """The words from `start` up to `end`. An EDU has no children."""

    start: int
    end: int
    children: tuple["Unit", ...] = ()
    nuclearity: str = ""  # NS, SN or NN
    relation: str = ""

    def inner_units(self) -> Iterator["Unit"]:
        pending = [self]
        while pending:
            unit = pending.pop()
            pending += unit.children
            if unit.children:
                yield unit


def joined(left: Unit, right: Unit, nuclearity: str, relation: str) -> Unit:
    return Unit(left.start, right.end, (left, right), nuclearity, relation)


@dataclass
class _Node:
    first: int
    last: int
    role: str
    relation: str
    children: list["_Node"] = field(default_factory=list)
    unit: Unit | None = None


def read_tree(content: str, edges: Sequence[int], place: str) -> Unit:
    """`edges` holds the first word of each EDU, and then the number of words."""
    nodes = [
        _Node(int(first), int(last or first), role[0], _relation_class(relation))
        for role, first, last, relation in _NODE.findall(_TEXT.sub("", content))
    ]
    misfit = EduError(
        f"{place} is no tree over the document's {len(edges) - 1} EDUs. Use the .dis files of "
        "the same release of the corpus."
    )
    if not nodes or (nodes[0].first, nodes[0].last) != (1, len(edges) - 1):
        raise misfit
    ancestors = nodes[:1]
    for node in nodes[1:]:
        while len(ancestors) > 1 and ancestors[-1].last < node.first:
            ancestors.pop()
        ancestors[-1].children.append(node)
        ancestors.append(node)
    for node in reversed(nodes):
        seams = [
            node.first,
            *(n for c in node.children for n in (c.first, c.last + 1)),
            node.last + 1,
        ]
        if node.children and seams[::2] == seams[1::2]:
            node.unit = _binary(node.children)
        elif not node.children and 1 <= node.first == node.last < len(edges):
            node.unit = Unit(edges[node.first - 1], edges[node.first])
        else:
            raise misfit
    return nodes[0].unit


def _relation_class(relation: str) -> str:
    """GUM's classes: elaboration-attribute is an elaboration."""
    return "same-unit" if relation.lower() == "same-unit" else relation.lower().partition("-")[0]


def _binary(children: Sequence[_Node]) -> Unit:
    """Nuclei branch to the right; satellites on the right attach before those on the left."""
    nuclei = [i for i, child in enumerate(children) if child.role == "N"] or [0]
    first, last = nuclei[0], nuclei[-1]
    unit = children[last].unit
    for child in reversed(children[first:last]):
        unit = joined(child.unit, unit, f"{child.role}N", child.relation)
    for child in children[last + 1 :]:
        unit = joined(unit, child.unit, "NS", child.relation)
    for child in reversed(children[:first]):
        unit = joined(child.unit, unit, "SN", child.relation)
    return unit


def edus_between(edges: Sequence[int]) -> list[Unit]:
    return [Unit(start, end) for start, end in pairwise(edges)]


def parseval(gold: Unit, predicted: Unit, sentence_starts: Sequence[int]) -> dict[str, Confusion]:
    """Marcu's measures: every unit but the root counts, EDUs too. Keys are "level measure".

    A unit's labels say how it joins its parent, so the parent's extent gives its level.
    """

    def items(tree: Unit, level: str, measure: str) -> Iterator[tuple[object, ...]]:
        for parent in tree.inner_units():
            first, last = (bisect_right(sentence_starts, w) for w in (parent.start, parent.end - 1))
            for unit, role in zip(parent.children, parent.nuclearity, strict=True):
                is_related = role == "S" or parent.nuclearity == "NN"
                labels = {"nuclearity": role, "relation": parent.relation if is_related else "span"}
                if level in ("text", "intra" if first == last else "multi"):
                    yield unit.start, unit.end, labels.get(measure)

    return {
        f"{level} {measure}": Confusion.of(*(items(t, level, measure) for t in (gold, predicted)))
        for level in LEVELS
        for measure in MEASURES
    }
