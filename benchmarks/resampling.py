"""Confidence intervals and significance tests for F1.

Whole documents are resampled, as the errors within a document are not independent.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from spacy_edu.evaluation.measures import Confusion

RESAMPLES = 10_000


def f1_interval(by_document: Sequence[Confusion]) -> tuple[float, float]:
    """Give the 95% bootstrap interval of F1, in per cent."""
    return _interval(_resampled_f1(by_document))


def lead_interval(ours: Sequence[Confusion], theirs: Sequence[Confusion]) -> tuple[float, float]:
    """Give the 95% interval of our F1 minus theirs, by a paired bootstrap."""
    return _interval(_resampled_f1(ours) - _resampled_f1(theirs))


def _resampled_f1(by_document: Sequence[Confusion]) -> NDArray[np.float64]:
    """Give the F1 of each resample. The draws are seeded, so all systems get the same ones."""
    counts = _counts(by_document)
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    return _f1(counts[draws])


def _interval(figures: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(figures, [2.5, 97.5])
    return float(low), float(high)


def difference(ours: Sequence[Confusion], theirs: Sequence[Confusion]) -> dict[str, float]:
    """Give our F1 minus theirs, and its two-sided p-value by paired randomisation."""
    a, b = _counts(ours), _counts(theirs)
    swaps = np.random.default_rng(0).integers(2, size=(RESAMPLES, len(a), 1)).astype(bool)
    by_chance = _f1(np.where(swaps, b, a)) - _f1(np.where(swaps, a, b))
    observed = float(_f1(a) - _f1(b))
    as_large = int((np.abs(by_chance) >= abs(observed) - 1e-9).sum())
    return {"difference": observed, "p": (as_large + 1) / (RESAMPLES + 1)}


def _counts(by_document: Sequence[Confusion]) -> NDArray[np.int64]:
    return np.array([(2 * c.found, c.spurious + c.missed) for c in by_document])


def _f1(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    right, wrong = np.moveaxis(counts.sum(-2), -1, 0)
    return 100 * right / np.maximum(right + wrong, 1)
