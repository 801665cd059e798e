"""The records of the segmenting stage: a document word by word, its blocks and its sentences."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ..errors import EduError
from .blank_lines import paragraph_starts
from .document import Document, indices_from, trimmed
from .encoded import EncodedSentence
from .kinds import PARAGRAPH
from .spelling import without_lone_surrogates
from .syntax_tree import SyntaxTree, read_brackets

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Passage:
    """A text's words, and what is already known about their boundaries and syntax."""

    text: str
    # The character offsets of each token that is not whitespace.
    words: Sequence[tuple[int, int]]
    # For each word, whether it starts a sentence. None leaves that to the model.
    sentence_starts: Sequence[bool | None]
    # The words that the caller forces (True) or forbids (False) to start an EDU.
    edu_starts: Mapping[int, bool] = field(default_factory=dict)
    # A constituency tree from elsewhere, over all the words. Its tags may be empty.
    tree: SyntaxTree | None = None

    @classmethod
    def of(cls, document: Document, *, uses_stored_syntax: bool = False) -> "Passage":
        """Take a document's tokens as words, with its presets or else its sentences.

        Without presets, text that no token covers makes words too. With `uses_stored_syntax`,
        the document must bring constituency trees, in its presets or in `trees`.
        """
        text = without_lone_surrogates(document.text)
        if document.presets is not None:
            passage = cls(text, document.tokens or (), *document.presets)
        else:
            edges = sorted(
                {0, *(edge for token in document.tokens or () for edge in token), len(text)}
            )
            words = [trimmed(text[a:b], a) for a, b in pairwise(edges) if text[a:b].strip()]
            starts: list[bool | None] = [None] * len(words)
            if document.sentence_starts is not None:
                firsts = indices_from([start for start, _ in words], document.sentence_starts)
                starts = [word in firsts for word in range(len(words))]
            passage = cls(text, words, starts)
        if uses_stored_syntax and passage.tree is None:
            return passage._with_trees(document.trees)
        return passage

    def paragraph_starts(self) -> set[int]:
        """Give the index of the first word, and of each word after a blank line."""
        return indices_from([start for start, _ in self.words], paragraph_starts(self.text))

    def spellings(self, words: Iterable[int] | None = None) -> list[str]:
        """Give the text of the words with these indices, or of all words."""
        offsets = self.words if words is None else (self.words[word] for word in words)
        return [self.text[start:end] for start, end in offsets]

    def encoded(
        self, block: "Block", first: int, vectors: "NDArray[np.float16]"
    ) -> EncodedSentence:
        """Give the sentence that starts at the block's word `first`, with its words' vectors."""
        words = slice(first, first + len(vectors))
        offsets = [self.words[source] for source in block.sources[words]]
        return EncodedSentence(block.words[words], offsets, vectors, not first)

    def _with_trees(self, trees: Sequence[str] | None) -> "Passage":
        """Give the passage with a corpus's bracketed constituency trees, one for each sentence."""
        if not self.words:
            return self
        parsed = [tree for _, tree in read_brackets("\n".join(trees or ()), "The stored trees")]
        if not parsed:
            raise EduError(
                'parser is "doc", but the Doc has no parse. Add benepar\'s pipe before '
                'edu_segmenter, or set parser to "auto".'
            )
        tree = SyntaxTree.joined(parsed)
        if len(tree.tags) != len(self.words):
            raise EduError(
                f"The Doc has {len(self.words)} words and its stored trees have {len(tree.tags)}. "
                'Convert the corpus again, or set parser to "builtin".'
            )
        return replace(self, tree=tree)


# What can begin at a boundary, largest first. Stored Docs hold these names.
OPENS_BLOCK, OPENS_SENTENCE, OPENS_EDU = "block", "sentence", "edu"


@dataclass(frozen=True)
class Block:
    """The words of one paragraph, heading or other block, and what is known about their boundaries.

    Two lists of words are involved. The passage's words are all the text's tokens. The block's
    `words` are only those that the model reads: `**bold**` may be three of the first and is one of
    the second. `extent`, `sources` and `openings` hold indices of the passage's words. Every other
    index counts the block's `words`.
    """

    extent: range
    words: Sequence[str]
    # For each of `words`, the passage's word that it comes from.
    sources: Sequence[int]
    # For each of `words`, where an EDU starts if it is cut there: at any markup before the word.
    openings: Sequence[int]
    # For each of `words`, whether it starts a sentence. None leaves that to the model.
    sentence_starts: Sequence[bool | None]
    # The words that must (True) or must not (False) start an EDU.
    edu_starts: Mapping[int, bool]
    # In a run of punctuation marks, maps a position that may not be cut to the one that takes over
    # its scores.
    moves: Mapping[int, int] = field(default_factory=dict)
    # In a run of punctuation marks, maps a position to all those of which only one may be cut.
    rivals: Mapping[int, Sequence[int]] = field(default_factory=dict)
    # The words that have no whitespace before them. Only for scripts that write few spaces.
    glued: frozenset[int] = frozenset()
    kind: str = PARAGRAPH
    headings: tuple[str, ...] = ()
    # False for a block that the model skips, such as code. Such a block is one EDU.
    is_read: bool = True
    # A forced boundary inside code or markup splits a block. The later parts then open only a
    # sentence or an EDU.
    opens: str = OPENS_BLOCK

    def opening(self, word: int) -> int:
        """Give the passage's word at which an EDU starts, if the block is cut before `word`."""
        return self.openings[word] if word < len(self.words) else self.extent.stop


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
    # The encoder's vector for each word, as an array, if a later stage wants it.
    vectors: Any = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class LabelledSentence:
    """A sentence to train on, with the positions of the gold EDU boundaries inside it."""

    sentence: ParsedSentence
    boundaries: frozenset[int]

    def labels(self) -> list[bool]:
        """Say for each pair of adjacent words whether a boundary lies between them."""
        return [position in self.boundaries for position in range(1, len(self.sentence.words))]
