"""A discourse tree as users meet it: nodes that hold Spans."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..data.discourse import DiscourseTree, Node
from ..data.document import Document, Edu
from ..formats.page import page_parts
from ..rst.dependencies import links_of
from ..spacy_doc.rst_units import Unit, joined_units, summary_units


class Dependency(NamedTuple):
    """An EDU, the EDU that it depends on, and their relation. The root has neither."""

    edu: Span
    head: Span | None
    relation: str | None


class RstNode:
    """A node of a discourse tree. `doc._.rst_tree` is the root. It keeps its Doc alive."""

    def __init__(self, tree: DiscourseTree, edus: Sequence[Span], index: int | None) -> None:
        """No index stands for the whole of a forest."""
        self._tree, self._edus, self._index = tree, edus, index
        self._node = Node(0, len(edus)) if index is None else tree.nodes[index]

    @property
    def span(self) -> Span:
        """All the tokens under this node. For a leaf, it is the EDU."""
        first, last = self._edus[self._node.start], self._edus[self._node.end - 1]
        return first if first is last else self._doc[first.start : last.end]

    @property
    def children(self) -> list["RstNode"]:
        """In the text's order. An EDU has none, and a list may have more than two."""
        own = self._tree.roots if self._index is None else self._tree.children[self._index]
        return [RstNode(self._tree, self._edus, index) for index in own]

    @property
    def nuclearity(self) -> str | None:
        """Its role under its parent: "nucleus" or "satellite". A root has None."""
        return self._node.nuclearity

    @property
    def relation(self) -> str | None:
        """The relation's name, or "span" for a nucleus that a satellite supports."""
        return self._node.relation

    @property
    def score(self) -> float | None:
        """How likely its parent's span, its nuclearity and its relation's class are right.

        A root has None, and so has a node that an annotator attached.
        """
        return None if self._index is None else self._tree.score(self._index)

    def dependencies(self) -> list[Dependency]:
        """Each EDU's head and relation. The later nuclei of a list depend on its first."""
        tree, edus = self._subtree()
        return [
            Dependency(edu, None if link.head is None else edus[link.head], link.relation)
            for edu, link in zip(edus, links_of(tree), strict=True)
        ]

    def joined_units(self) -> list[Unit]:
        """All the units in order, with those that an inner clause splits put together again."""
        return joined_units(*self._subtree())

    def summary(self, max_length: float, length: Callable[[str], float] = len) -> list[Unit]:
        """Summarise the text under this node by some of its sentences, in the text's order.

        max_length: their texts, joined by spaces, are no longer.
        length: measures a string: in characters, words or a model's tokens, say.
        """
        return summary_units(*self._subtree(), max_length, length)

    @property
    def _doc(self) -> Doc:
        return self._edus[0].doc

    def _subtree(self) -> tuple[DiscourseTree, Sequence[Span]]:
        start, end = self._node[:2]
        tree = self._tree if self._index is None else self._tree.under(self._index)
        return tree, self._edus[start:end]

    def _repr_html_(self) -> str:
        tree, edus = self._subtree()
        offsets = [Edu(edu.start_char, edu.end_char) for edu in edus]
        return "\n".join(page_parts([Document("", self._doc.text, offsets, rst_tree=tree)]))

    def _key(self) -> tuple[int, Node]:
        return id(self._doc), self._node

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RstNode) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        role = f"{self.nuclearity} {self.relation}" if self.nuclearity else "root"
        text = " ".join(self.span[:40].text.split())
        return f"<RstNode {role}: {text if len(text) <= 60 else text[:57] + '...'!r}>"
