"""The sources that a sentence's constituency tree can come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from ...data.syntax_tree import UNKNOWN_TAG, SyntaxTree
from ...encoding.reader import Reader
from ...encoding.rules import ReadingRules
from ...encoding.threads import limit_torch_in_a_worker
from ...encoding.windows import Stretch
from ...errors import EduError, require_torch
from .chart import chart_tree

# The values of a model's `syntax` setting. "windows" parses from the vectors that the encoder has
# already made. "sentences" encodes each sentence again, as benepar does. "none" makes no tree.
SYNTAX_SOURCES = WINDOWS, SENTENCES, NO_SYNTAX = "windows", "sentences", "none"


class SyntaxSource(Protocol):
    """A function that makes a sentence's constituency tree."""

    def __call__(self, words: Sequence[str], stretches: Sequence[Stretch]) -> SyntaxTree:
        """Give a sentence's tree, from its words or from the encoder's scores for them."""


@dataclass(frozen=True)
class FromWindows:
    """Makes trees from the vectors that the encoder made while it found the sentences."""

    reader: Reader

    def __call__(self, words: Sequence[str], stretches: Sequence[Stretch]) -> SyntaxTree:
        return SyntaxTree.joined([chart_tree(self.reader, stretch) for stretch in stretches])


@dataclass(frozen=True)
class FromWords:
    """Makes trees with a constituency parser that reads the words itself."""

    parse: Callable[[Sequence[str]], SyntaxTree]

    def __call__(self, words: Sequence[str], stretches: Sequence[Stretch]) -> SyntaxTree:
        return self.parse(words)


def no_syntax(words: Sequence[str], stretches: Sequence[Stretch] = ()) -> SyntaxTree:
    """Give a flat tree with unknown tags, from which the features learn nothing."""
    return SyntaxTree.normalised([UNKNOWN_TAG] * len(words), [])


@dataclass(frozen=True)
class BeneparModel:
    """The name and hash of a benepar model. A saved model records these, and not the weights."""

    name: str
    sha256: str

    @classmethod
    def named(cls, name: str) -> "BeneparModel":
        """Find the benepar model with this name or folder, and hash its weights."""
        require_torch(f"The parser {name!r}, taken as a benepar model,")
        from .benepar_models import benepar_hash

        return cls(name, benepar_hash(name))

    def load(self, rules: ReadingRules, language: str, device: str) -> FromWords:
        """Load the benepar model. It is refused if its weights no longer have the recorded hash."""
        if BeneparModel.named(self.name) != self:
            raise EduError(
                f"The parser {self.name} is not the one that this model was saved with (SHA-256 "
                f"{self.sha256}). Restore that one, or name another in the parser setting."
            )
        from .benepar_models import load_benepar

        limit_torch_in_a_worker()
        return FromWords(partial(load_benepar(self.name).to(device).tree, rules, language=language))
