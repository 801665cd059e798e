"""A document word by word, as the segmenting stage works on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ..errors import EduError
from .blank_lines import paragraph_starts
from .brackets import read_brackets
from .document import Document, indices_from, trimmed
from .spelling import without_lone_surrogates
from .syntax_tree import SyntaxTree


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
