"""Answers the questions that the paper's features (its Table 1) ask of a constituency tree."""

from dataclasses import dataclass, field

from ..data.syntax_tree import SyntaxTree


@dataclass(eq=False, slots=True)
class PhraseNode:
    """A constituent. A word's tag counts as one, and depth is the distance from the root."""

    start: int
    end: int
    label: str
    depth: int
    parent: "PhraseNode | None" = field(repr=False)
    # The production rule, such as "S -> NP VP". Rules hold no words, so a tag's rule is the tag.
    rule: str


class Constituents:
    """A constituency tree, indexed by the words at which its constituents start and end."""

    def __init__(self, tree: SyntaxTree) -> None:
        # For each word, the constituents that start or end with it, largest first.
        self._starting: list[list[PhraseNode]] = [[] for _ in tree.tags]
        self._ending: list[list[PhraseNode]] = [[] for _ in tree.tags]
        tags = [(i, i + 1, tag) for i, tag in enumerate(tree.tags)]
        ancestors: list[PhraseNode] = []
        for start, end, label in sorted([*tree.phrases, *tags], key=lambda c: (c[0], -c[1])):
            while ancestors and ancestors[-1].end <= start:
                ancestors.pop()
            parent = ancestors[-1] if ancestors else None
            node = PhraseNode(start, end, label, len(ancestors), parent, label)
            if parent:
                parent.rule += f" -> {label}" if parent.start == start else f" {label}"
            ancestors.append(node)
            self._starting[start].append(node)
            self._ending[end - 1].append(node)

    def children(self, parent: PhraseNode) -> list[PhraseNode]:
        """List a constituent's children. Nodes do not hold them, as cycles are slow to free."""
        inside = self._starting[parent.start : parent.end]
        return [node for nodes in inside for node in nodes if node.parent is parent]

    def largest_starting_with(self, word: int) -> PhraseNode:
        return self._starting[word][0]

    def largest_ending_with(self, word: int) -> PhraseNode:
        return self._ending[word][0]

    def fewest_covering(self, start: int, end: int, *, up_to: int) -> int:
        """Count the constituents needed to cover exactly these words. Counting stops at `up_to`."""
        count = 0
        while start < end and count < up_to:
            for node in self._starting[start]:
                if node.end <= end:
                    break
            start, count = node.end, count + 1
        return count

    def lowest_spanning(self, start: int, end: int) -> PhraseNode:
        """Find the smallest constituent that contains all these words."""
        node = self._starting[start][-1]
        while node.end < end and node.parent:
            node = node.parent
        return node
