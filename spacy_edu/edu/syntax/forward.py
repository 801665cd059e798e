"""Constituency parsing of one sentence at a time, by benepar's forward pass on torch."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from ...data.syntax_tree import UNKNOWN_TAG, SyntaxTree
from ...encoding.benepar_api import ChartParser
from ...encoding.network import WindowNetwork
from ...encoding.rules import ReadingRules
from .chart import best_tree


def syntax_tree_by_network(network: WindowNetwork, words: Sequence[str]) -> SyntaxTree:
    """Parse a sentence with our encoder, reading that sentence alone as benepar would."""
    pieces = network.tokenizer(words)
    parts = short_parts(words, [len(word) for word in pieces], network.tokenizer.rules)
    return SyntaxTree.joined(
        [forward_tree(network, network.batch([pieces[part]])) for part in parts]
    )


@torch.no_grad()
def forward_tree(benepar_parser: ChartParser, batch: Any) -> SyntaxTree:
    """Run benepar on a batch of one sentence, and give that sentence's tree."""
    span_scores, tag_scores = benepar_parser.forward(batch)
    length = span_scores.shape[1]
    if tag_scores is None:
        tags = [UNKNOWN_TAG] * length
    else:
        tags = [benepar_parser.tag_from_index[i] for i in tag_scores[0, 1:-1].argmax(-1).tolist()]
    labels = [
        benepar_parser.decoder.label_from_index.get(i, "") for i in range(span_scores.shape[-1])
    ]
    return best_tree(span_scores[0].cpu().numpy()[np.triu_indices(length)], labels, tags)


def short_parts(words: Sequence[str], sizes: Sequence[int], rules: ReadingRules) -> Iterator[slice]:
    """Cut a sentence into parts that fit a window, after punctuation where there is some.

    `sizes` is the number of subword pieces in each word.
    """
    start = 0
    while start < len(words):
        end, room = start + 1, rules.window_sizes[-1] - sizes[start]
        while end < len(words) and sizes[end] <= room:
            room -= sizes[end]
            end += 1
        if end < len(words):
            later_half = range(end, (start + end) // 2, -1)
            end = next((i for i in later_half if words[i - 1] in set(rules.pauses)), end)
        yield slice(start, end)
        start = end
