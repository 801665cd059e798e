"""A sentence with all that an encoder learns from it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ..data.syntax_tree import SyntaxTree

Tokenise = Callable[[str], list[str]]


@dataclass(frozen=True, slots=True)
class TrainingSentence:
    words: tuple[str, ...]
    spaces: tuple[bool, ...]
    tree: SyntaxTree
    # Each word's probability of opening an EDU, and a sentence. In gold they are 0 or 1.
    edu_starts: tuple[float, ...]
    sentence_starts: tuple[float, ...]
    opens_paragraph: bool
    is_whole: bool = True

    @property
    def text(self) -> str:
        return "".join(w + " " * space for w, space in zip(self.words, self.spaces, strict=True))

    def respelt(self, words: Sequence[str], sources: Sequence[int]) -> "TrainingSentence":
        """The same labels on other words, each of which begins in the old word at `sources`."""
        # A dropped word hands its boundary on; the second part of a split word has none.
        taken = [slice(a + 1, b + 1) for a, b in zip([-1, *sources], sources, strict=False)]
        return replace(
            self,
            words=tuple(words),
            spaces=tuple(self.spaces[i] for i in sources),
            tree=self.tree.select(sources),
            edu_starts=tuple(max(self.edu_starts[own], default=0) for own in taken),
            sentence_starts=tuple(max(self.sentence_starts[own], default=0) for own in taken),
        )

    def keeping(self, indices: Sequence[int]) -> "TrainingSentence":
        return self.respelt([self.words[i] for i in indices], indices) if indices else self

    def retokenised(self, tokenise: Tokenise) -> "TrainingSentence":
        words = tokenise(self.text.strip())
        if tuple(words) == self.words or not words:
            return self
        old_ends = list(accumulate(len("".join(word.split())) for word in self.words))
        new_starts = accumulate(map(len, words[:-1]), initial=0)
        return self.respelt(words, [bisect_right(old_ends, start) for start in new_starts])
