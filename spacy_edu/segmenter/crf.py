"""A linear-chain CRF over the labels B and C, on python-crfsuite."""

import math
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pycrfsuite

Vector = dict[str, float]
# CRFsuite has no constraints. Each model learns one attribute for each label, apart from all
# the others, and a decided position gets that attribute with an overwhelming value.
_DECIDING = {True: "forced", False: "forbidden"}
_LABELS = {True: "B", False: "C"}
_OVERWHELMING_LOG_ODDS = 100.0
_SUREST = 1e-15


@dataclass(frozen=True)
class Labelling:
    """For each position of a chain, its label in the best sequence and its probability of B."""

    is_boundary: list[bool]
    probabilities: list[float]

    def decisions(self, threshold: float | None) -> list[bool]:
        if threshold is None:
            return self.is_boundary
        return [probability >= threshold for probability in self.probabilities]


class Crf:
    """A trained model. Check `data` against a hash first: a damaged one crashes the process."""

    def __init__(self, data: bytes) -> None:
        self.data = data  # the tagger keeps no reference to it
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(data)
        self._lock = threading.Lock()  # the tagger holds the current chain
        self._deciding = {
            label: {name: _OVERWHELMING_LOG_ODDS / abs(self.weight(name))}
            for label, name in _DECIDING.items()
        }

    def __reduce__(self) -> tuple[type["Crf"], tuple[bytes]]:
        return Crf, (self.data,)

    def label(self, chain: Sequence[Vector], decided: Mapping[int, bool]) -> Labelling:
        """The best labels and the marginals, given the labels at the `decided` indices."""
        if not chain:
            return Labelling([], [])
        items = [self._deciding[decided[i]] if i in decided else v for i, v in enumerate(chain)]
        with self._lock:
            labels = self._tagger.tag(items)
            marginals = [self._tagger.marginal("B", i) for i in range(len(items))]
        return Labelling([label == "B" for label in labels], [min(p, 1.0) for p in marginals])

    def weight(self, attribute: str) -> float:
        """What the attribute adds to the log-odds of B."""
        with self._lock:
            self._tagger.set([{attribute: 1.0}])
            return math.log(self._tagger.marginal("B", 0) / self._tagger.marginal("C", 0))


def log_odds(probability: float) -> float:
    return math.log(max(probability, _SUREST) / max(1 - probability, _SUREST))


def probability(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


class _Trainer(pycrfsuite.Trainer):
    on_step: Callable[[], object]

    def message(self, message: str) -> None:
        if message.startswith("***** Iteration"):
            self.on_step()


def train_crf(
    chains: Iterable[tuple[Sequence[Vector], Sequence[bool]]],
    *,
    c1: float,
    c2: float,
    max_iterations: int,
    on_step: Callable[[], object],
) -> Crf:
    """Fit by L-BFGS, which is deterministic."""
    trainer = _Trainer(algorithm="lbfgs", verbose=False)
    trainer.on_step = on_step
    trainer.set_params({"c1": c1, "c2": c2, "max_iterations": max_iterations})
    for label, name in _DECIDING.items():
        # The value outweighs the L1 penalty, which would otherwise erase the attribute.
        trainer.append([{name: 10.0 + 4 * c1}], [_LABELS[label]])
    for vectors, is_boundary in chains:
        if vectors:
            trainer.append(vectors, [_LABELS[label] for label in is_boundary])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.crfsuite"
        trainer.train(str(path))
        return Crf(path.read_bytes())
