"""Where a sentence's tree comes from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from ..data.syntax_tree import UNKNOWN_TAG, SyntaxTree
from ..encoding.reader import Reader
from ..encoding.rules import ReadingRules
from ..encoding.threads import limit_torch_in_a_worker
from ..encoding.windows import Stretch
from ..errors import EduError, require_torch
from .chart import chart_tree

# The chart over the windows' vectors; benepar's forward pass, a sentence at a time; or no tree.
SYNTAX_SOURCES = WINDOWS, SENTENCES, NO_SYNTAX = "windows", "sentences", "none"


class SyntaxSource(Protocol):
    def __call__(self, words: Sequence[str], stretches: Sequence[Stretch]) -> SyntaxTree:
        """The tree of a sentence, given its words and, if they were read, their vectors."""


@dataclass(frozen=True)
class FromWindows:
    reader: Reader

    def __call__(self, words: Sequence[str], stretches: Sequence[Stretch]) -> SyntaxTree:
        return SyntaxTree.joined([chart_tree(self.reader, stretch) for stretch in stretches])


@dataclass(frozen=True)
class FromWords:
    parse: Callable[[Sequence[str]], SyntaxTree]

    def __call__(self, words: Sequence[str], stretches: Sequence[Stretch]) -> SyntaxTree:
        return self.parse(words)


def no_syntax(words: Sequence[str], stretches: Sequence[Stretch] = ()) -> SyntaxTree:
    """A flat tree with unknown tags, from which the features learn nothing."""
    return SyntaxTree.normalised([UNKNOWN_TAG] * len(words), [])


@dataclass(frozen=True)
class OutsideParser:
    """A benepar model that is recorded by name and hash, rather than stored."""

    name: str
    sha256: str

    @classmethod
    def named(cls, name: str) -> "OutsideParser":
        """The model of this name or folder, as it is now."""
        require_torch(f"The parser {name!r}, taken as a benepar model,")
        from .outside import benepar_hash

        return cls(name, benepar_hash(name))

    def load(self, rules: ReadingRules, language: str, device: str) -> FromWords:
        if OutsideParser.named(self.name) != self:
            raise EduError(
                f"The parser {self.name} is not the one that this model was saved with (SHA-256 "
                f"{self.sha256}). Restore that one, or name another in the parser setting."
            )
        from .outside import load_benepar

        limit_torch_in_a_worker()
        return FromWords(partial(load_benepar(self.name).to(device).tree, rules, language=language))
