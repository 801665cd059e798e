"""The nodes that `doc._.rst_tree` gives. They show a stored discourse tree as spaCy's Spans."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cache, partial
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..data.discourse import DiscourseTree, Node
from ..data.document import Document, Edu
from ..formats.pictures.page import page_parts
from ..rst.dependencies import heads_of, links_of
from ..spacy_doc.rst_units import JoinedUnit, joined_units, summary_units


class Dependency(NamedTuple):
    """An EDU, the EDU that it depends on, and their relation. The root depends on none."""

    edu: Span
    head: Span | None
    relation: str | None


class NodeSignal(NamedTuple):
    """What shows a node's relation: its kind in eRST, "dm" for a connective, and its tokens."""

    type: str
    subtype: str
    tokens: tuple[Token, ...]


class RstNode:
    """A node of a discourse tree. `doc._.rst_tree` is the root. A node keeps its Doc alive.

    An unfinished tree has a root too. Its children are the unattached parts, and have no role.
    """

    def __init__(self, tree: DiscourseTree, edus: Sequence[Span], index: int | None) -> None:
        """Show the tree's node at `index`. None stands for the root above an unfinished tree."""
        self._tree, self._edus, self._index = tree, edus, index
        # The nodes that are reached from this one share it, so the heads are found once.
        self._heads = cache(partial(heads_of, tree))

    @property
    def span(self) -> Span:
        """All the tokens under this node. For a leaf, it is the EDU."""
        first, last = self._edus[self._node.start], self._edus[self._node.end - 1]
        return first if first is last else self._doc[first.start : last.end]

    @property
    def children(self) -> list["RstNode"]:
        """The nodes right under it, in order. An EDU has none, and a list may have over two."""
        indices = self._tree.roots if self._index is None else self._tree.children[self._index]
        return list(map(self._at, indices))

    @property
    def parent(self) -> "RstNode | None":
        """The node right above it. The root has None."""
        if self._index is None:
            return None
        index = self._tree.parents[self._index]
        return self._at(index) if index is not None or self._is_unfinished else None

    @property
    def depth(self) -> int:
        """How many nodes lie above it. The root's depth is 0."""
        return 0 if self._index is None else self._tree.depths[self._index] + self._is_unfinished

    @property
    def head(self) -> Span:
        """Its most nuclear EDU: where always going down to the first nucleus leads."""
        return self._edus[self._heads()[self._index or 0]]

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

    @property
    def signals(self) -> list[NodeSignal]:
        """What shows its relation: the connectives that were found, or an rs4 file's signals."""

        def tokens(words: Sequence[tuple[int, int]]) -> tuple[Token, ...]:
            spans = (self._doc.char_span(*word, alignment_mode="expand") for word in words)
            return tuple(dict.fromkeys(token for span in spans for token in span or ()))

        signals = () if self._index is None else self._tree.node_signals[self._index]
        return [NodeSignal(signal.type, signal.subtype, tokens(signal.words)) for signal in signals]

    def walk(self) -> Iterator["RstNode"]:
        """Yield this node and every node under it: parents first, and in the text's order."""
        if self._index is None:
            return map(self._at, [None, *range(len(self._tree.nodes))])
        return map(self._at, self._tree.subtree_indices(self._index))

    def dependencies(self) -> list[Dependency]:
        """List each EDU's head and relation. The later nuclei of a list depend on its first."""
        tree, edus = self._subtree()
        return [
            Dependency(edu, None if link.head is None else edus[link.head], link.relation)
            for edu, link in zip(edus, links_of(tree), strict=True)
        ]

    def joined_units(self) -> list[JoinedUnit]:
        """List the units in order. One that an inner clause splits is put together again."""
        return joined_units(*self._subtree())

    def summary(self, max_length: float, length: Callable[[str], float] = len) -> list[JoinedUnit]:
        """Give the node's opening: whole sentences, with none skipped but headings and code.

        It does not stop inside a quotation, or before a concession, contrast or condition.

        max_length: the most that the units' texts may measure, when they are joined by spaces.
        length: measures a string: in characters, words or a model's tokens, say.
        """
        return summary_units(*self._subtree(), max_length, length)

    @property
    def _doc(self) -> Doc:
        return self._edus[0].doc

    @property
    def _node(self) -> Node:
        return Node(0, len(self._edus)) if self._index is None else self._tree.nodes[self._index]

    @property
    def _is_unfinished(self) -> bool:
        return len(self._tree.roots) > 1

    def _at(self, index: int | None) -> "RstNode":
        """Give another node of the same tree."""
        node = copy(self)
        node._index = index
        return node

    def _subtree(self) -> tuple[DiscourseTree, Sequence[Span]]:
        """Give the tree under this node, and its EDUs."""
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
