"""Cuts documents into the varied windows that an encoder trains on, and orders their batches."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ..data.languages import UNSPACED
from ..encoding.pieces import PieceTokenizer
from .damage import DAMAGED_SHARE, DAMAGES, as_tokenised, with_glued_marks, without_punctuation
from .loss import EncodedWindow
from .recipe import Recipe
from .sentences import Tokenise, TrainingSentence, per_word

MOST_PIECES = 400
Documents = Sequence[Sequence[TrainingSentence]]
Batch = list[EncodedWindow]
AnyBatch = TypeVar("AnyBatch")
WINDOW_WORDS = 110
_LETTERS = rf"[^\W{UNSPACED}]+"
_COMPOUND = re.compile(rf"{_LETTERS}(?:[-'’./]{_LETTERS})*|\.+|-+|\S")


@dataclass(frozen=True)
class Curriculum:
    """Cuts documents into batches of windows, for the boundary head with the index `head`."""

    recipe: Recipe
    tokenizer: PieceTokenizer
    tokenise: Tokenise
    head: int = 0

    def batches(
        self, gold: Documents, teacher_labelled: Documents, hard_cases: Documents = ()
    ) -> list[Batch]:
        """Give a run's batches: gold mixed with any model-labelled text, and then gold alone."""
        recipe, rng = self.recipe, random.Random(self.recipe.seed)
        batches = list(self.epochs(gold, recipe.epochs, rng))
        if teacher_labelled:
            disputed = most_disputed(teacher_labelled, recipe.disputed_share)
            teacher_batches = [
                *self.epochs(_joined(teacher_labelled), min(1, recipe.taught_epochs), rng),
                *self.epochs(_joined(disputed), recipe.taught_epochs - 1, rng),
            ]
            batches = interleaved(batches, teacher_batches)
        if hard_cases:
            hard_batches = list(self.epochs(hard_cases, recipe.hard_case_epochs, rng))
            batches = interleaved(batches, hard_batches)
        return [*batches, *self.epochs(gold, recipe.last_gold_epochs, rng)]

    def epochs(self, documents: Documents, epochs: float, rng: random.Random) -> Iterator[Batch]:
        """Yield shuffled batches of windows of similar size. `epochs` may be a fraction."""
        while epochs > 0:
            windows = [
                self._masked(sentences, rng)
                for document in documents
                for sentences in training_windows(document, self.recipe, self.tokenise, rng)
            ]
            rng.shuffle(windows)
            batches: list[Batch] = [[]]
            for window in sorted(windows, key=lambda window: window.size):
                if window.size > MOST_PIECES:
                    break
                is_full = (len(batches[-1]) + 0.5) * window.size > self.recipe.batch_pieces
                if batches[-1] and is_full:
                    batches.append([])
                batches[-1].append(window)
            rng.shuffle(batches)
            yield from batches[: max(1, round(len(batches) * epochs))]
            epochs -= 1

    def _masked(self, sentences: Sequence[TrainingSentence], rng: random.Random) -> EncodedWindow:
        """Cut a window's words into pieces, and replace a few words by the mask.

        Hiding words makes the encoder learn from structure, rather than recall sentences.
        """
        words = [word for sentence in sentences for word in sentence.words]
        spaces = (space for sentence in sentences for space in sentence.spaces)
        pieces = self.tokenizer(words, {i for i, space in enumerate(spaces, start=1) if not space})
        mask, share = [self.tokenizer.mask], self.recipe.masked_share
        masked = [mask if rng.random() < share else word for word in pieces]
        return EncodedWindow(sentences, masked, self.head)


def most_disputed(excerpts: Documents, share: float) -> Documents:
    """Give the share of the excerpts on which student and teacher disagreed most, word for word."""

    def disagreement(excerpt: Sequence[TrainingSentence]) -> float:
        return per_word(sum(sentence.disagreement for sentence in excerpt), excerpt)

    return sorted(excerpts, key=disagreement, reverse=True)[: max(1, round(len(excerpts) * share))]


def _joined(excerpts: Documents) -> Documents:
    """Make one document of short excerpts, so that some windows are as long as at run time."""
    return [[sentence for excerpt in excerpts for sentence in excerpt]]


def interleaved(*lists: Sequence[AnyBatch]) -> list[AnyBatch]:
    """Merge lists of batches. Each list keeps its order, and is spread evenly over the result."""
    placed = [(i / len(batches), batch) for batches in lists for i, batch in enumerate(batches)]
    return [batch for _, batch in sorted(placed, key=lambda pair: pair[0])]


def training_windows(
    document: Sequence[TrainingSentence], recipe: Recipe, tokenise: Tokenise, rng: random.Random
) -> Iterator[list[TrainingSentence]]:
    """Cut a document into windows at random, and make some of them look like users' text."""
    start = 0
    while start < len(document):
        end = _window_end(document, start, rng)
        window = _disguised(document[start:end], recipe, tokenise, rng)
        if end < len(document) and not document[end].opens_paragraph and rng.random() < 0.25:
            # At run time a window often stops in the middle of a sentence.
            kept = range(min(rng.randint(2, 12), len(document[end].words)))
            window.append(replace(document[end].keeping(kept), trains_phrases=False))
        yield from _cut_short(window, rng) if rng.random() < recipe.cut_short_share else [window]
        start = end


def _cut_short(window: list[TrainingSentence], rng: random.Random) -> list[list[TrainingSentence]]:
    """Make two windows as a stream does: one stops at any word, and one starts with its EDU."""
    (index,) = rng.choices(range(len(window)), [len(sentence.words) for sentence in window])
    sentence = replace(window[index], trains_phrases=False)
    last = rng.randrange(len(sentence.words))
    first = max(word for word in range(last + 1) if not word or sentence.edu_starts[word] > 0.5)
    return [
        [*window[:index], sentence.keeping(range(last + 1))],
        [sentence.keeping(range(first, len(sentence.words))), *window[index + 1 :]],
    ]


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
    sentences: Sequence[TrainingSentence], recipe: Recipe, tokenise: Tokenise, rng: random.Random
) -> list[TrainingSentence]:
    """Damage some windows, and tokenise some in another way than the corpus does."""
    window = list(sentences)
    shares = dict.fromkeys(DAMAGES.values(), DAMAGED_SHARE)
    shares[without_punctuation] = recipe.unpunctuated_share
    damages = [damage for damage in DAMAGES.values() if rng.random() < shares[damage]]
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
