"""The discourse parser's network, which turns the encoder's vectors into scores for splits.

A split divides the EDUs from `start` up to `end` at `middle`. One output of the network scores
the split itself, and the other scores its labels. Beside the words, the network reads marks: small
facts, such as a span's size, that each select a row of learned weights. The same code runs on numpy
and, for training, on torch.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .units import BLOCK, EDGE, GAPS, KINDS, SENTENCE, Unit

Array = Any  # numpy's or torch's
Indices = NDArray[np.int64]
WIDTH, MATCH_WIDTH = 256, 64
# The width of the hidden layer of each of the two outputs.
OUTPUT_WIDTHS = {"split": 160, "label": 192}
# A split is described by these EDUs, and by the mean of each side.
_ROLES = FIRST, BEFORE, AFTER, LAST, LEFT, RIGHT = range(6)
# Sizes are rounded up to one of these.
_SIZES = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22, 36, 60])
_COUNT, _GAPS = len(_SIZES) + 1, len(GAPS)
# How many values each of an EDU's marks can take, and each of a split's.
_UNIT_MARKS = _GAPS, _GAPS, len(KINDS), _COUNT
_SPLIT_MARKS = *[_COUNT**2] * 3, _GAPS**3, _GAPS * 9, *[_COUNT] * 6


def weight_shapes(encoder_width: int, labels: int) -> dict[str, tuple[int, ...]]:
    """Give the shape of each stored weight, apart from those of the GRU and the encoder."""
    shapes: dict[str, tuple[int, ...]] = {
        "words": (3 * encoder_width, WIDTH),
        "marks": (sum(_UNIT_MARKS), WIDTH),
        "label.heads": (2 * WIDTH, 2 * OUTPUT_WIDTHS["label"]),
        "label.offset": (labels,),
    }
    for output, width in OUTPUT_WIDTHS.items():
        shapes |= {
            f"{output}.roles": (2 * WIDTH, len(_ROLES) * width),
            f"{output}.match": (2 * WIDTH, MATCH_WIDTH),
            f"{output}.matches": (2 * MATCH_WIDTH, width),
            f"{output}.marks": (sum(_SPLIT_MARKS), width),
            f"{output}.out": (width, labels if output == "label" else 1),
        }
    return shapes


@dataclass(frozen=True)
class Network:
    """The weights, with an array library (`xp`) and its bidirectional GRU and dropout."""

    weights: Mapping[str, Array]
    xp: Any
    recurrent: Callable[[Array], Array]
    dropout: Callable[[Array], Array] = lambda rows: rows


class Scorer:
    """Scores one text's splits. `vectors` holds each EDU's first, last and mean word."""

    def __init__(self, network: Network, vectors: Array, units: Sequence[Unit]) -> None:
        self._network, weights, xp = network, network.weights, network.xp
        gaps = self._gaps = np.array([EDGE, *(unit.gap for unit in units[1:]), EDGE])
        self._sentences, self._blocks = ((gaps >= gap).cumsum() for gap in (SENTENCE, BLOCK))
        kinds, sizes = np.array([(unit.kind, len(unit.words)) for unit in units]).T
        marks = _ids(_UNIT_MARKS, gaps[:-1], gaps[1:], kinds, _bucket(sizes))
        rows = network.dropout(vectors) @ weights["words"] + weights["marks"][marks].sum(1)
        rows = rows / ((rows * rows).mean(-1)[:, None] + 1e-5) ** 0.5
        rows = rows + network.recurrent(network.dropout(rows))

        edges = np.flatnonzero(gaps >= SENTENCE)
        sentence = self._sentences[:-1] - 1  # of each EDU
        of_sentences = self._means(self._sums(rows), edges[sentence], edges[sentence + 1])
        rows = network.dropout(xp.concatenate([rows, of_sentences], -1))
        self._parts = {output: self._projected(output, rows) for output in OUTPUT_WIDTHS}
        self.heads = (rows @ weights["label.heads"]).reshape(len(units), 2, -1)

    def _projected(self, output: str, rows: Array) -> list[Array]:
        """Run an output's first layer on each EDU. It is linear, so no split needs it again."""
        weights = self._network.weights
        roles = (rows @ weights[f"{output}.roles"]).reshape(len(rows), len(_ROLES), -1)
        match = rows @ weights[f"{output}.match"]
        sums = map(self._sums, (roles[:, LEFT], roles[:, RIGHT], match))
        return [*(roles[:, role] for role in (FIRST, BEFORE, AFTER, LAST)), *sums, match]

    def _sums(self, rows: Array) -> Array:
        """Give running totals, from which `_means` takes the mean of any span."""
        return self._network.xp.concatenate([rows[:1] * 0, rows.cumsum(0)], 0)

    def _means(self, sums: Array, starts: Indices, ends: Indices) -> Array:
        counts = self._network.xp.asarray((ends - starts).astype(np.float32))
        return (sums[ends] - sums[starts]) / counts[:, None]

    def hidden(self, output: str, starts: Indices, middles: Indices, ends: Indices) -> Array:
        """Give the hidden layer of the "split" or the "label" output, with a row for each split."""
        first, before, after, last, left, right, matches, match = self._parts[output]
        weights, sides = self._network.weights, ((starts, middles), (middles, ends))
        alike = [
            self._means(matches, *sides[0]) * self._means(matches, *sides[1]),
            match[middles - 1] * match[middles],
        ]
        return (
            (first[starts] + before[middles - 1] + after[middles] + last[ends - 1])
            + (self._means(left, *sides[0]) + self._means(right, *sides[1]))
            + self._network.xp.concatenate(alike, -1) @ weights[f"{output}.matches"]
            + weights[f"{output}.marks"][self._marks(starts, middles, ends)].sum(1)
        )

    def split_scores(self, starts: Indices, middles: Indices, ends: Indices) -> Array:
        """Score each split. Only the scores of one span's splits can be compared."""
        return self._output("split", self.hidden("split", starts, middles, ends))[:, 0]

    def label_scores(self, hidden: Array, left_head: Any, right_head: Any) -> Array:
        """Score every label, given a split's hidden layer and each side's most nuclear EDU."""
        hidden = hidden + self.heads[left_head, 0] + self.heads[right_head, 1]
        return self._output("label", hidden) + self._network.weights["label.offset"]

    def _output(self, output: str, hidden: Array) -> Array:
        return self._network.dropout(hidden.clip(0)) @ self._network.weights[f"{output}.out"]

    def _marks(self, starts: Indices, middles: Indices, ends: Indices) -> Indices:
        """Mark each side's size in EDUs, sentences and blocks, and the gaps around the sides."""
        gaps, sides = self._gaps, ((starts, middles), (middles, ends))
        edus, sentences, blocks = (
            [_bucket(counts[end - 1] - counts[start]) for start, end in sides]
            for counts in (np.arange(len(gaps)), self._sentences, self._blocks)
        )
        inside = [np.sign(sentences[side]) + np.sign(blocks[side]) for side in (0, 1)]
        return _ids(
            _SPLIT_MARKS,
            *(left * _COUNT + right for left, right in (edus, sentences, blocks)),
            (gaps[starts] * _GAPS + gaps[middles]) * _GAPS + gaps[ends],
            (gaps[middles] * 3 + inside[0]) * 3 + inside[1],
            *edus,
            *sentences,
            *blocks,
        )


def _bucket(numbers: Indices) -> Indices:
    return np.searchsorted(_SIZES, numbers)


def _ids(sizes: Sequence[int], *marks: Indices) -> Indices:
    """Turn the marks into row numbers of the one table that all kinds of mark share."""
    return np.stack(marks, 1) + np.cumsum([0, *sizes[:-1]])


def numpy_gru(weights: Mapping[str, Array], rows: Array) -> Array:
    """Compute in numpy what torch's bidirectional GRU does with these weights."""
    halves = []
    for suffix, step in (("", 1), ("_reverse", -1)):
        of_input, of_state, input_bias, state_bias = (
            weights[f"gru.{name}_l0{suffix}"]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        size = of_state.shape[1]
        state, states = np.zeros(size, np.float32), []
        for given in rows[::step] @ of_input.T + input_bias:
            kept = of_state @ state + state_bias
            gates = 0.5 + 0.5 * np.tanh((given[:-size] + kept[:-size]) / 2)
            new = np.tanh(given[-size:] + gates[:size] * kept[-size:])
            states.append(state := new + gates[size:] * (state - new))
        halves.append(np.stack(states[::step]))
    return np.concatenate(halves, -1)
