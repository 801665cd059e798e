"""The plain records that go into the parser, and from it to the segmenter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from .tree import Tree


@dataclass(frozen=True)
class Passage:
    """A text's words, without whitespace, and what is already known about them."""

    words: Sequence[str]
    paragraph_starts: Sequence[int]
    # For each word, whether it starts a sentence. None leaves that to the model.
    sentence_starts: Sequence[bool | None]
    # A parse from elsewhere, as one tree over all the words. Its tags may be empty.
    tree: Tree | None = None

    def paragraphs(self) -> list[range]:
        """Each is analysed by itself."""
        return [range(*edges) for edges in pairwise([*self.paragraph_starts, len(self.words)])]


@dataclass(frozen=True)
class ParsedSentence:
    """One sentence, without whitespace. A position is the index of the word after a boundary."""

    words: tuple[str, ...]
    tree: Tree
    # For each word, the encoder's log-odds that it opens an EDU.
    evidence: tuple[float, ...] | None = None
    # Positions that the caller has decided: True forces a boundary, False forbids one.
    constraints: Mapping[int, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class LabelledSentence:
    """A sentence to train on, with the positions of its in-sentence boundaries."""

    sentence: ParsedSentence
    boundaries: frozenset[int]

    def labels(self) -> list[bool]:
        """For each pair of adjacent words, whether a boundary lies between them."""
        return [position in self.boundaries for position in range(1, len(self.sentence.words))]
