"""Trains and runs a linear-chain CRF over the labels B and C, with python-crfsuite."""

import math
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import pycrfsuite

from ..errors import EduError
from .chain import OVERWHELMING_LOG_ODDS, Labelling
from .crf_file import read_weights

Vector = dict[str, float]
# CRFsuite cannot fix a position's label. So each CRF learns one extra feature for each label, from
# an example that has no other feature. A decided position gets that feature with a huge value.
_DECIDING = {True: "forced", False: "forbidden"}
_LABELS = {True: "B", False: "C"}
_SUREST = 1e-15


class Crf:
    """A trained CRF. Damaged data raises ValueError here, before it can crash CRFsuite."""

    def __init__(self, data: bytes) -> None:
        self.data = data  # CRFsuite reads these bytes in place, so they must stay alive
        self.weights, self.transitions = read_weights(data)
        if not all(self.weights.get(name) for name in _DECIDING.values()):
            raise ValueError("the CRF was not trained by spacy-edu")
        self._tagger: pycrfsuite.Tagger | None = None
        self._lock = threading.Lock()  # the tagger holds the current chain

    def __reduce__(self) -> tuple[type["Crf"], tuple[bytes]]:
        return Crf, (self.data,)

    def label(self, vectors: Sequence[Vector], decided: Mapping[int, bool]) -> Labelling:
        """Label a sentence with CRFsuite's tagger, keeping the labels at the `decided` indices."""
        if not vectors:
            return Labelling([], [])
        items = list(vectors)
        for index, label in decided.items():
            name = _DECIDING[label]
            items[index] = {name: OVERWHELMING_LOG_ODDS / abs(self.weights[name])}
        with self._lock:
            if self._tagger is None:
                self._tagger = pycrfsuite.Tagger()
                self._tagger.open_inmemory(self.data)
            labels = self._tagger.tag(items)
            marginals = [self._tagger.marginal("B", i) for i in range(len(items))]
        return Labelling([label == "B" for label in labels], [min(p, 1.0) for p in marginals])


def log_odds(probability: float) -> float:
    return math.log(max(probability, _SUREST) / max(1 - probability, _SUREST))


def probability(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


class _Trainer(pycrfsuite.Trainer):
    """CRFsuite's trainer, which prints nothing and calls `on_step` after each iteration."""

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
    """Fit a CRF to each sentence's feature vectors and labels. L-BFGS makes this deterministic."""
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
        try:
            return Crf(path.read_bytes())
        except (OSError, ValueError) as error:  # CRFsuite itself reports nothing
            raise EduError(
                f"CRFsuite could not save its model in {Path(folder).parent}. Make room there, or "
                "name another folder in the TMPDIR variable."
            ) from error
