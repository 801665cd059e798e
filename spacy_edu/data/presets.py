"""What the caller has decided about a document's tokens before the model runs."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .syntax_tree import Constituent, SyntaxTree


class Presets(NamedTuple):
    """Annotation on a Doc that the segmenter must respect. An index counts the document's tokens.

    sentence_starts: for each token, whether it starts a sentence. None leaves that to the model.
    edu_starts: the tokens that must (True) or must not (False) start an EDU.
    syntax: a constituency tree over all the tokens, from benepar's own pipe.
    """

    sentence_starts: Sequence[bool | None]
    edu_starts: Mapping[int, bool]
    syntax: SyntaxTree | None = None

    def to_plain(self) -> tuple[Any, ...]:
        syntax = self.syntax and (self.syntax.tags, list(map(tuple, self.syntax.phrases)))
        return self.sentence_starts, self.edu_starts, syntax

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "Presets":
        sentence_starts, edu_starts, syntax = plain
        tree = syntax and SyntaxTree(syntax[0], tuple(Constituent(*phrase) for phrase in syntax[1]))
        return cls(sentence_starts, edu_starts, tree)
