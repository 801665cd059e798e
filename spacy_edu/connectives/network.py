"""The connective finder's network, which turns the encoder's vectors into senses and arguments.

The same code runs on numpy and, for training, on torch.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .candidates import (
    EARLIER,
    GAPS,
    OWN,
    SIZES,
    SLOTS,
    ArgumentInputs,
    Indices,
    Lexicon,
    SenseInputs,
)

Array = Any  # numpy's or torch's
WIDTH, SENSE_WIDTH, SLOT_WIDTH = 96, 192, 96
SENSE_MARKS = "phrase", "inside", "gap_before", "gap_after", "word_before", "word_after"
SLOT_MARKS = "place", "gaps", "size"
# For each of the two arguments, a slot is scored as its first, as its last, and as a part of it.
_ROLES = 6


def weight_shapes(encoder_width: int, lexicon: Lexicon, senses: int) -> dict[str, tuple[int, int]]:
    """Give the shape of each weight."""
    phrases, words, gaps = len(lexicon.phrases), len(lexicon.words) + 1, len(GAPS)
    of_senses = zip(SENSE_MARKS, (phrases, 2, gaps, gaps, words, words), strict=True)
    of_slots = zip(SLOT_MARKS, (SLOTS, gaps**2, len(SIZES) + 1), strict=True)
    return {
        "words": (encoder_width, WIDTH),
        "sense.words": (7 * WIDTH, SENSE_WIDTH),
        **{f"sense.marks.{name}": (count, SENSE_WIDTH) for name, count in of_senses},
        "sense.out": (SENSE_WIDTH, 1 + senses),
        "sense.marks.prior": (phrases, 1 + senses),
        "slot.words": (4 * WIDTH, SLOT_WIDTH),
        "slot.connective": (SENSE_WIDTH, SLOT_WIDTH),
        **{f"slot.marks.{name}": (count, SLOT_WIDTH) for name, count in of_slots},
        "slot.neighbours": (4 * SLOT_WIDTH, SLOT_WIDTH),
        "slot.out": (SLOT_WIDTH, _ROLES),
        "slot.marks.distance": (2 * SLOTS, 1),
    }


@cache
def argument_choices() -> Indices:
    """List the ways to choose arguments: Arg1's first and last slot, and then Arg2's.

    Arg2 holds the connective. Arg1 is another run of EDUs in that sentence, or an earlier sentence.
    """
    runs = list(combinations_with_replacement(range(EARLIER, SLOTS), 2))
    return np.array(
        [
            (*other, *own)
            for own in runs
            if own[0] <= OWN <= own[1]
            for other in [*((slot, slot) for slot in range(EARLIER)), *runs]
            if other[1] < own[0] or other[0] > own[1]
        ]
    )


@cache
def _roles_in_choices() -> NDArray[np.float32]:
    """Give the matrix that adds up each choice's score from the scores of the slots' roles."""
    slots = np.arange(SLOTS)[:, None]
    roles = [
        role
        for first, last in argument_choices().T.reshape(2, 2, -1)
        for role in (slots == first, slots == last, (first <= slots) & (slots <= last))
    ]
    return np.stack(roles, 1).reshape(SLOTS * _ROLES, -1).astype(np.float32)


def open_choices(slots: Indices) -> NDArray[np.bool_]:
    """Tell for each connective which choices start and end in slots that have words."""
    return np.asarray((slots[..., 1] > slots[..., 0])[:, argument_choices().T].all(1))


@dataclass(frozen=True)
class ConnectiveNetwork:
    """The weights, with an array library (`xp`) and its dropout."""

    weights: Mapping[str, Array]
    xp: Any = np
    dropout: Callable[[Array], Array] = lambda rows: rows

    def totals(self, vectors: Array) -> Array:
        """Narrow a section's vectors, and give running totals, from which any mean is taken."""
        rows = self.dropout(vectors) @ self.weights["words"]
        return self.xp.concatenate([rows[:1] * 0, rows.cumsum(0)], 0)

    def candidates(self, totals: Array, inputs: SenseInputs) -> Array:
        """Give a vector for each candidate."""
        words = totals[inputs.words + 1] - totals[inputs.words]
        means = self._means(totals, inputs.stretches)
        rows = self.xp.concatenate([words, means, means[:, :1] * means[:, 1:]], 1)
        hidden = self.dropout(rows.reshape(len(rows), -1)) @ self.weights["sense.words"]
        for name, marks in zip(SENSE_MARKS, inputs.marks.T, strict=True):
            hidden = hidden + self.weights[f"sense.marks.{name}"][marks]
        return hidden.clip(0)

    def sense_scores(self, candidates: Array, inputs: SenseInputs) -> Array:
        """Score each candidate as no connective, in the first column, and as each sense."""
        prior = self.weights["sense.marks.prior"][inputs.marks[:, 0]]
        return self.dropout(candidates) @ self.weights["sense.out"] + prior

    def argument_scores(self, totals: Array, connectives: Array, inputs: ArgumentInputs) -> Array:
        """Score each of `argument_choices` for each connective, also those that are not open."""
        xp, weights = self.xp, self.weights
        starts, ends = inputs.slots[..., 0], inputs.slots[..., 1]
        # Most slots are empty. Only the others get a row, and the row after those is all zeros.
        owners, places = used = np.nonzero(ends > starts)
        row_of = np.full((len(starts), SLOTS + 2), len(owners))
        row_of[owners, places + 1] = np.arange(len(owners))

        def padded(rows: Array) -> Array:
            return xp.concatenate([rows, rows[:1] * 0], 0)

        first, last = starts[used], ends[used] - 1
        words = [totals[w + 1] - totals[w] for w in (first, np.minimum(first + 1, last), last)]
        words.append(self._means(totals, inputs.slots[used]))
        rows = self.dropout(xp.concatenate(words, -1)) @ weights["slot.words"]
        rows = rows + (self.dropout(connectives) @ weights["slot.connective"])[owners]
        for name, marks in zip(SLOT_MARKS, inputs.marks[used].T, strict=True):
            rows = rows + weights[f"slot.marks.{name}"][marks]
        rows = rows.clip(0)
        around = [row_of[owners, places + shift] for shift in range(3)] + [row_of[owners, OWN + 1]]
        context = padded(rows)[np.stack(around, 1)].reshape(len(rows), -1)
        rows = rows + (self.dropout(context) @ weights["slot.neighbours"]).clip(0)
        roles = padded(self.dropout(rows) @ weights["slot.out"])[row_of[:, 1:-1]]
        first1, last1, first2, last2 = argument_choices().T
        distance = np.where(last1 < first2, last1 - first2, first1 - last2) + SLOTS
        by_roles = roles.reshape(len(roles), -1) @ xp.asarray(_roles_in_choices())
        return by_roles + weights["slot.marks.distance"][distance, 0]

    def _means(self, totals: Array, stretches: Indices) -> Array:
        starts, ends = stretches[..., 0], stretches[..., 1]
        counts = self.xp.asarray((ends - starts).clip(1).astype(np.float32))
        return (totals[ends] - totals[starts]) / counts[..., None]
