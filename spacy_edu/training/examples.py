"""Gold sentences, and the varied windows of them that the encoder trains on."""

import random
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ..data.tree import Tree

Tokenise = Callable[[str], list[str]]
WINDOW_WORDS = 110
_PUNCTUATION = re.compile(r"[.,;:!?…—–\"“”]+|--+")


@dataclass(frozen=True)
class GoldSentence:
    """A sentence's labels. `edu_starts` holds, for each word, whether it opens an EDU."""

    words: tuple[str, ...]
    spaces: tuple[bool, ...]
    tree: Tree
    edu_starts: tuple[bool, ...]
    opens_paragraph: bool
    is_whole: bool = True

    def respelt(self, words: Sequence[str], sources: Sequence[int]) -> "GoldSentence":
        """The same labels on other words, each of which begins in the old word at `sources`."""
        previous = [-1, *sources]
        edu_starts = tuple(
            # A dropped word hands its boundary on; the second part of a split word has none.
            any(self.edu_starts[before + 1 : source + 1])
            for before, source in zip(previous, sources, strict=False)
        )
        return replace(
            self,
            words=tuple(words),
            spaces=tuple(self.spaces[i] for i in sources),
            tree=self.tree.select(sources),
            edu_starts=edu_starts,
        )

    def keeping(self, indices: Sequence[int]) -> "GoldSentence":
        return self.respelt([self.words[i] for i in indices], indices) if indices else self

    def retokenised(self, tokenise: Tokenise) -> "GoldSentence":
        pairs = zip(self.words, self.spaces, strict=True)
        words = tokenise("".join(word + " " * space for word, space in pairs).strip())
        old_ends = list(accumulate(len("".join(word.split())) for word in self.words))
        new_starts = accumulate(map(len, words[:-1]), initial=0)
        return self.respelt(words, [bisect_right(old_ends, start) for start in new_starts])


def training_windows(
    document: Sequence[GoldSentence], tokenise: Tokenise, rng: random.Random
) -> Iterator[list[GoldSentence]]:
    """Cut a document into windows at random, and disguise some as users' text would be."""
    start = 0
    while start < len(document):
        end = _window_end(document, start, rng)
        window = _disguised(document[start:end], tokenise, rng)
        if end < len(document) and not document[end].opens_paragraph and rng.random() < 0.25:
            # At run time a window often stops in the middle of a sentence.
            kept = range(min(rng.randint(2, 12), len(document[end].words)))
            window.append(replace(document[end].keeping(kept), is_whole=False))
        yield window
        start = end


def _window_end(document: Sequence[GoldSentence], start: int, rng: random.Random) -> int:
    room = 0 if rng.random() < 0.4 else rng.randint(WINDOW_WORDS // 3, WINDOW_WORDS)
    room -= len(document[start].words)
    end = start + 1
    while end < len(document) and len(document[end].words) <= room:
        # Running on past some paragraph ends teaches headings and lists without a blank line.
        if document[end].opens_paragraph and rng.random() < 0.6:
            break
        room -= len(document[end].words)
        end += 1
    return end


def _disguised(
    sentences: Sequence[GoldSentence], tokenise: Tokenise, rng: random.Random
) -> list[GoldSentence]:
    window = list(sentences)
    tokenisation, punctuation, case = rng.random(), rng.random(), rng.random()
    if tokenisation < 0.3:
        window = [sentence.retokenised(tokenise) for sentence in window]
    elif tokenisation < 0.4:
        window = [sentence.retokenised(_split_keeping_compounds) for sentence in window]
    if punctuation < 0.05:
        window = [_without_punctuation(sentence, 0) for sentence in window]
    elif punctuation < 0.1:
        window = [_without_punctuation(sentence, len(sentence.words) - 1) for sentence in window]
    if case < 0.1:
        window = [replace(s, words=tuple(word.lower() for word in s.words)) for s in window]
    return window


def _split_keeping_compounds(text: str) -> list[str]:
    """Leave hyphenated words and contractions whole, as many corpora and tokenizers do."""
    return re.findall(r"\w+(?:[-'’./]\w+)*|\.+|-+|\S", text)


def _without_punctuation(sentence: GoldSentence, first: int) -> GoldSentence:
    words = enumerate(sentence.words)
    return sentence.keeping([i for i, w in words if i < first or not _PUNCTUATION.fullmatch(w)])
