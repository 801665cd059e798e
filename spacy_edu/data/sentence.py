"""A sentence as the segmenter sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .syntax_tree import SyntaxTree


@dataclass(frozen=True)
class ParsedSentence:
    """One sentence, without whitespace. A position is the index of the word after a boundary."""

    words: tuple[str, ...]
    tree: SyntaxTree
    # For each word, the encoder's log-odds that it opens an EDU.
    evidence: tuple[float, ...] | None = None
    # Positions that the caller has decided: True forces a boundary, False forbids one.
    constraints: Mapping[int, bool] = field(default_factory=dict)
    # For each word, the encoder's log-odds that it opens a sentence. The CRFs do not read them.
    sentence_evidence: tuple[float, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class LabelledSentence:
    """A sentence to train on, with the positions of its in-sentence boundaries."""

    sentence: ParsedSentence
    boundaries: frozenset[int]

    def labels(self) -> list[bool]:
        """For each pair of adjacent words, whether a boundary lies between them."""
        return [position in self.boundaries for position in range(1, len(self.sentence.words))]
