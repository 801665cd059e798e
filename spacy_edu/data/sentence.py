"""A sentence as the CRFs see it, with or without its gold EDU boundaries."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .syntax_tree import SyntaxTree


@dataclass(frozen=True)
class ParsedSentence:
    """A sentence's words, without whitespace, with its constituency tree and encoder scores.

    A position is a gap between two words. It is numbered by the word after the gap.
    """

    words: tuple[str, ...]
    tree: SyntaxTree
    # The evidence: for each word, the encoder's log-odds that the word starts an EDU.
    evidence: tuple[float, ...] | None = None
    # Positions that the caller has decided: True forces a boundary, False forbids one.
    constraints: Mapping[int, bool] = field(default_factory=dict)
    # For each word, the encoder's log-odds that it starts a sentence. The CRFs do not read these.
    sentence_evidence: tuple[float, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class LabelledSentence:
    """A sentence to train on, with the positions of the gold EDU boundaries inside it."""

    sentence: ParsedSentence
    boundaries: frozenset[int]

    def labels(self) -> list[bool]:
        """Say for each pair of adjacent words whether a boundary lies between them."""
        return [position in self.boundaries for position in range(1, len(self.sentence.words))]
