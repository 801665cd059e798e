"""The batches of a training run, in order."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ..encoding.pieces import PieceTokenizer
from .examples import training_windows
from .loss import EncodedWindow
from .recipe import Recipe
from .sentences import Tokenise, TrainingSentence

MOST_PIECES = 400
Documents = Sequence[Sequence[TrainingSentence]]
Batch = list[EncodedWindow]


@dataclass(frozen=True)
class Curriculum:
    recipe: Recipe
    tokenizer: PieceTokenizer
    tokenise: Tokenise
    head: int = 0

    def batches(self, gold: Documents, taught: Documents, *, is_control: bool) -> list[Batch]:
        """A teacher's labels mixed with gold, then gold alone. A control has gold for both."""
        recipe, rng = self.recipe, random.Random(self.recipe.seed)
        batches = list(self.epochs(gold, recipe.epochs, rng))
        if taught:
            lessons = list(self.epochs(taught, recipe.taught_epochs, rng))
            if is_control:
                lessons = list(islice(self.epochs(gold, len(lessons), rng), len(lessons)))
            batches = interleaved(batches, lessons)
        return [*batches, *self.epochs(gold, recipe.last_gold_epochs, rng)]

    def epochs(self, documents: Documents, epochs: float, rng: random.Random) -> Iterator[Batch]:
        while epochs > 0:
            windows = [
                self._masked(sentences, rng)
                for document in documents
                for sentences in training_windows(document, self.tokenise, rng)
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
        """Hiding a few words makes the encoder read structure rather than recall sentences."""
        pieces = self.tokenizer([word for sentence in sentences for word in sentence.words])
        mask, share = [self.tokenizer.mask], self.recipe.masked_share
        masked = [mask if rng.random() < share else word for word in pieces]
        return EncodedWindow(sentences, masked, self.head)


def interleaved(*lists: Sequence[Batch]) -> list[Batch]:
    """Each list in its own order, spread evenly over the whole."""
    placed = [(i / len(own), batch) for own in lists for i, batch in enumerate(own)]
    return [batch for _, batch in sorted(placed, key=lambda pair: pair[0])]
