"""What goes into the engine: a text's words, and what is already known about them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ..errors import EduError
from .brackets import read_brackets
from .document import Document, indices_from, trimmed
from .spelling import without_lone_surrogates
from .syntax_tree import SyntaxTree


@dataclass(frozen=True)
class Passage:
    text: str
    # The character offsets of each token that is not whitespace.
    words: Sequence[tuple[int, int]]
    # For each word, whether it starts a sentence. None leaves that to the model.
    sentence_starts: Sequence[bool | None]
    # The words that the caller forces (True) or forbids (False) to start an EDU.
    edu_starts: Mapping[int, bool] = field(default_factory=dict)
    # A parse from elsewhere, as one tree over all the words. Its tags may be empty.
    tree: SyntaxTree | None = None

    @classmethod
    def of(cls, document: Document) -> "Passage":
        """The document's tokens and sentences. Text that no token covers makes words too."""
        text = without_lone_surrogates(document.text)
        edges = sorted({0, *(edge for token in document.tokens or () for edge in token), len(text)})
        words = [trimmed(text[a:b], a) for a, b in pairwise(edges) if text[a:b].strip()]
        if document.sentence_starts is None:
            return cls(text, words, [None] * len(words))
        firsts = indices_from([start for start, _ in words], document.sentence_starts)
        return cls(text, words, [word in firsts for word in range(len(words))])

    def spellings(self, words: Iterable[int] | None = None) -> list[str]:
        """The text of these words, or of all."""
        offsets = self.words if words is None else (self.words[word] for word in words)
        return [self.text[start:end] for start, end in offsets]

    def with_trees(self, trees: Sequence[str] | None) -> "Passage":
        """The passage with a corpus's bracketed trees, one a sentence."""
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
