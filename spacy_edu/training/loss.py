"""The encoder's joint loss over phrases, tags, EDU starts and sentence starts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..edu.syntax.chart import chart_labels
from ..encoding.network import WindowNetwork
from ..encoding.reader import span_indices
from .precision import products_in_bfloat16
from .recipe import Recipe
from .sentences import UNANSWERED, TrainingSentence

IGNORED = -100


@dataclass(frozen=True)
class EncodedWindow:
    """A training window: its sentences, each word's piece ids, and the boundary head to train."""

    sentences: Sequence[TrainingSentence]
    pieces: list[list[int]]
    head: int = 0

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces)) + 2


def window_loss(
    network: WindowNetwork,
    recipe: Recipe,
    windows: Sequence[EncodedWindow],
    batch: Sequence[EncodedWindow],
) -> torch.Tensor:
    """Give these windows' share of the batch's mean loss for a word."""
    with products_in_bfloat16(is_wanted=recipe.bfloat16):
        loss = _summed_loss(network, windows, recipe)
    return loss / sum(len(window.pieces) for window in batch)


def _summed_loss(
    network: WindowNetwork, windows: Sequence[EncodedWindow], recipe: Recipe
) -> torch.Tensor:
    """Add up the losses of all the heads over these windows.

    Phrases are trained by cross-entropy for each span, which is far quicker than benepar's margin
    loss.
    """
    vectors = network.word_vectors([window.pieces for window in windows])
    sentences = [sentence for window in windows for sentence in window.sentences]
    counts = torch.tensor([len(window.pieces) for window in windows])
    places = torch.arange(vectors.shape[1] - 2)
    is_word = places < counts[:, None]

    pairs = [pair for s in sentences for pair in zip(s.edu_starts, s.sentence_starts, strict=True)]
    starts = torch.tensor(pairs, dtype=torch.float)
    has_word_before = (places > 0).expand_as(is_word)[is_word]
    weights = torch.tensor([s.weight for s in sentences for _ in s.words]) * has_word_before
    weights = weights[:, None] * torch.tensor([recipe.edu_weight, recipe.sentence_weight])
    by_head = network.boundary_scores(vectors).unflatten(-1, (-1, 2))
    loss = binary_cross_entropy_with_logits(
        by_head[torch.arange(len(windows)), :, [window.head for window in windows]][is_word],
        starts,
        weight=weights * (starts != UNANSWERED),
        reduction="sum",
    )
    if network.tags:
        tags = [
            network.tag_vocab.get(tag, IGNORED)
            for sentence in sentences
            for tag in sentence.tree.tags
        ]
        tag_scores = network.f_tag(vectors[:, 1:-1][is_word])
        loss += cross_entropy(tag_scores, torch.tensor(tags), reduction="sum")
    if not (recipe.has_chart and any(sentence.trains_phrases for sentence in sentences)):
        return loss

    fenceposts = network.fenceposts(vectors)
    firsts, ends, labels = _spans(network, windows, fenceposts.shape[1])
    scores = network.span_scores(fenceposts.flatten(0, 1), firsts, ends)
    return loss + cross_entropy(scores, labels, reduction="sum")


def _spans(
    network: WindowNetwork, windows: Sequence[EncodedWindow], stride: int
) -> tuple[torch.Tensor, ...]:
    """List every span whose label is known: its two fenceposts in the batch, and its label."""
    columns = []
    for number, window in enumerate(windows):
        offset = number * stride
        for sentence in window.sentences:
            length = len(sentence.words)
            if sentence.trains_phrases:
                chart = np.zeros((length, length + 1), np.int64)
                for span, label in chart_labels(sentence.tree).items():
                    chart[span] = network.label_vocab.get(label, IGNORED)
                starts, ends = span_indices(length)
                columns.append(np.stack([starts + offset, ends + offset, chart[starts, ends]]))
            offset += length
    return torch.from_numpy(np.hstack(columns)).unbind()
