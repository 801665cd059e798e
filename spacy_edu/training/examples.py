"""Cuts documents into the varied windows of sentences that an encoder trains on."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..data.languages import UNSPACED
from .damage import DAMAGES, as_tokenised, with_glued_marks
from .sentences import Tokenise, TrainingSentence

WINDOW_WORDS = 110
# The share of windows that get each kind of damage.
DAMAGED_SHARE = 0.05
_LETTERS = rf"[^\W{UNSPACED}]+"
_COMPOUND = re.compile(rf"{_LETTERS}(?:[-'’./]{_LETTERS})*|\.+|-+|\S")


def training_windows(
    document: Sequence[TrainingSentence], tokenise: Tokenise, rng: random.Random
) -> Iterator[list[TrainingSentence]]:
    """Cut a document into windows at random, and make some of them look like users' text."""
    start = 0
    while start < len(document):
        end = _window_end(document, start, rng)
        window = _disguised(document[start:end], tokenise, rng)
        if end < len(document) and not document[end].opens_paragraph and rng.random() < 0.25:
            # At run time a window often stops in the middle of a sentence.
            kept = range(min(rng.randint(2, 12), len(document[end].words)))
            window.append(replace(document[end].keeping(kept), trains_phrases=False))
        yield window
        start = end


def _window_end(document: Sequence[TrainingSentence], start: int, rng: random.Random) -> int:
    """Choose where a window ends: after one sentence, or after a random number of words."""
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
    sentences: Sequence[TrainingSentence], tokenise: Tokenise, rng: random.Random
) -> list[TrainingSentence]:
    """Damage some windows, and tokenise some in another way than the corpus does."""
    window = list(sentences)
    damages = [damage for damage in DAMAGES.values() if rng.random() < DAMAGED_SHARE]
    for damage in damages:
        window = [damage(sentence, rng) for sentence in window]
    tokenisation = rng.random()
    if tokenisation < 0.3 or with_glued_marks in damages:
        return as_tokenised(window, tokenise)
    if tokenisation < 0.4:
        return [sentence.retokenised(_split_keeping_compounds) for sentence in window]
    return window


def _split_keeping_compounds(text: str) -> list[str]:
    """Leave hyphenated words and contractions whole, as many corpora and tokenizers do."""
    return _COMPOUND.findall(text)
