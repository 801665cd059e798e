"""The joint loss of spans, tags, EDU starts and sentence starts."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..encoding.network import WindowNetwork
from ..encoding.threads import sharing_torch_threads
from ..syntax.chart import chart_labels
from .examples import GoldSentence

IGNORED = -100


@dataclass(frozen=True)
class EncodedWindow:
    sentences: Sequence[GoldSentence]
    pieces: list[list[int]]

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces)) + 2


def set_gradients(
    network: WindowNetwork, windows: Sequence[EncodedWindow], edu_weight: float
) -> None:
    """The gradients of the loss a word, with the batch shared between two threads.

    These matrices are small, and two cores get through halves faster than through each product.
    """
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    words = sum(len(window.pieces) for window in windows)
    halves = [half for half in (windows[::2], windows[1::2]) if half]

    def gradients(half: Sequence[EncodedWindow]) -> tuple[torch.Tensor, ...]:
        return torch.autograd.grad(_summed_loss(network, half, edu_weight) / words, parameters)

    with sharing_torch_threads(len(halves)) as pool:
        for parameter, first, *others in zip(parameters, *pool.map(gradients, halves), strict=True):
            parameter.grad = first.add_(others[0]) if others else first


def _summed_loss(
    network: WindowNetwork, windows: Sequence[EncodedWindow], edu_weight: float
) -> torch.Tensor:
    """Cross-entropy a span is far quicker than benepar's margin loss."""
    all_vectors = network.word_vectors([window.pieces for window in windows])
    head_weights = torch.tensor([edu_weight, 1.0])
    losses = []
    for window, padded in zip(windows, all_vectors.unbind(), strict=True):
        vectors = padded[: len(window.pieces) + 2]
        start = 0
        for sentence in window.sentences:
            end = start + len(sentence.words)
            if sentence.is_whole:
                scores = network.span_scores(vectors[start : end + 2])
                losses.append(cross_entropy(scores, _spans(network, sentence), reduction="sum"))
            start = end
        tags = [network.tag_vocab.get(t, IGNORED) for s in window.sentences for t in s.tree.tags]
        tag_scores = network.f_tag(vectors[1:-1])
        losses.append(cross_entropy(tag_scores, torch.tensor(tags), reduction="sum"))
        starts = [(edu, i == 0) for s in window.sentences for i, edu in enumerate(s.edu_starts)]
        losses.append(
            binary_cross_entropy_with_logits(
                network.boundary_scores(vectors)[1:],
                torch.tensor(starts, dtype=torch.float)[1:],
                weight=head_weights,
                reduction="sum",
            )
        )
    return torch.stack(losses).sum()


def _spans(network: WindowNetwork, sentence: GoldSentence) -> torch.Tensor:
    length = len(sentence.words)
    chart = torch.zeros((length, length), dtype=torch.long)
    for (start, end), label in chart_labels(sentence.tree).items():
        chart[start, end - 1] = network.label_vocab.get(label, IGNORED)
    firsts, lasts = torch.triu_indices(length, length)
    return chart[firsts, lasts]
