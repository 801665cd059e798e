"""A sentence with all the labels that an encoder learns from."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ..data.syntax_tree import UNKNOWN_TAG, SyntaxTree

Tokenise = Callable[[str], list[str]]
# Stands in place of a probability where the label is not known. Such a word has no loss.
UNANSWERED = -1.0


def no_tree(length: int) -> SyntaxTree:
    """Give the tree of a sentence whose tags and phrases are not known."""
    return SyntaxTree.normalised([UNKNOWN_TAG] * length, ())


@dataclass(frozen=True, slots=True)
class TrainingSentence:
    """A sentence's words and spacing, its constituency tree, and its EDU and sentence starts."""

    words: tuple[str, ...]
    spaces: tuple[bool, ...]
    tree: SyntaxTree
    # Each word's probability of starting an EDU, and of starting a sentence. Gold has 0 or 1.
    edu_starts: tuple[float, ...]
    sentence_starts: tuple[float, ...]
    opens_paragraph: bool
    # False for a sentence that has no tree, or that a window cuts short.
    trains_phrases: bool = True
    # How much its boundaries count in the loss, where gold counts 1.
    weight: float = 1.0
    # For a teacher's labels: the summed squares of their differences from the student's.
    disagreement: float = 0.0

    @property
    def text(self) -> str:
        return "".join(w + " " * space for w, space in zip(self.words, self.spaces, strict=True))

    def respelt(self, words: Sequence[str], sources: Sequence[int]) -> "TrainingSentence":
        """Put the sentence's labels on new words.

        `sources` gives, for each new word, the index of the old word in which it begins.
        """
        # A dropped word's boundary moves to the next word. A split word keeps it on its first part.
        taken = [slice(a + 1, b + 1) for a, b in zip([-1, *sources], sources, strict=False)]
        return replace(
            self,
            words=tuple(words),
            spaces=tuple(self.spaces[i] for i in sources),
            tree=self.tree.select(sources),
            edu_starts=tuple(max(self.edu_starts[old_words], default=0) for old_words in taken),
            sentence_starts=tuple(
                max(self.sentence_starts[old_words], default=0) for old_words in taken
            ),
        )

    def keeping(self, indices: Sequence[int]) -> "TrainingSentence":
        """Keep only the words at these indices. With no indices, keep all the words."""
        return self.respelt([self.words[i] for i in indices], indices) if indices else self

    def retokenised(self, tokenise: Tokenise) -> "TrainingSentence":
        """Tokenise the sentence's text again, and move the labels to the new words."""
        words = tokenise(self.text.strip())
        if tuple(words) == self.words or not words:
            return self
        old_ends = list(accumulate(len("".join(word.split())) for word in self.words))
        new_starts = accumulate(map(len, words[:-1]), initial=0)
        return self.respelt(words, [bisect_right(old_ends, start) for start in new_starts])


def per_word(amount: float, excerpt: Sequence[TrainingSentence]) -> float:
    """Divide by an excerpt's length, and a few words more, so that fragments do not rank first."""
    return amount / (10 + sum(len(sentence.words) for sentence in excerpt))
