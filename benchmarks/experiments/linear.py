"""The other learners in the paper's Section 8.1, which classify each position by itself."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from spacy_edu.edu import Chain, Example, Labelling, Vector

CLASSIFIERS = {
    "LR": LogisticRegression,
    "SVM": lambda: LinearSVC(class_weight="balanced", random_state=0),
}


@dataclass(frozen=True)
class Classifier:
    """A linear classifier that can take the place of a CRF. It is a CRF without transitions."""

    weights: Mapping[str, float]
    bias: float

    def label(self, vectors: Sequence[Vector], decided: Mapping[int, bool]) -> Labelling:
        scores = [self.bias + score for score in scores_of(vectors, self.weights)]
        return Chain(scores, ((0, 0), (0, 0)), decided).labelling()


def scores_of(vectors: Sequence[Vector], weights: Mapping[str, float]) -> list[float]:
    return [sum([value * weights.get(name, 0) for name, value in v.items()]) for v in vectors]


def fit_classifier(kind: str, examples: Iterable[Example]) -> dict[str, Any]:
    """Fit a logistic regression ("LR") or an SVM, and give its weights and bias."""
    labels: list[bool] = []

    def rows() -> Iterator[Vector]:
        for vectors, gold in examples:
            labels.extend(gold)
            yield from vectors

    vectoriser = DictVectorizer()
    model = fitted(CLASSIFIERS[kind](), vectoriser.fit_transform(rows()), labels)
    weights = dict(zip(vectoriser.feature_names_, model.coef_[0].tolist(), strict=True))
    return {"weights": weights, "bias": float(model.intercept_[0])}


def fitted(model: Any, matrix: Any, labels: Sequence[Any]) -> Any:
    # liblinear takes only 32-bit indices.
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the paper keeps the default limits
        return model.fit(matrix, labels)
