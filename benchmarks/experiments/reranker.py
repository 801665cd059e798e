"""A reranker after Bach, Nguyen & Shimazu (2012): a log-linear model of whole segmentations."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from spacy_edu.edu import Labels, PhraseNode, Tokens, bucket
from spacy_edu.evaluation.measures import Confusion

from .systems import System
from .workspace import HELD_OUT

PENALTIES = (1.0, 3.0, 10.0, 30.0, 100.0)  # L2; dev chooses
Candidates = Sequence[tuple[Labels, float]]
_LEAST_PROBABILITY = 1e-30
_MOST_LABELS = 4


@dataclass(frozen=True)
class Lists:
    """The candidate segmentations of all sentences, with a row for each candidate.

    `starts` holds the index of each sentence's first row.
    """

    features: Any
    log_probabilities: Any
    starts: Any

    def scores(self, weights: Any) -> Any:
        return weights[0] * self.log_probabilities + self.features @ weights[1:]

    def log_sums(self, scores: Any) -> Any:
        """Give each row the log of the summed exponentials of its sentence's scores."""
        sizes = np.diff([*self.starts, len(scores)])
        return np.repeat(np.logaddexp.reduceat(scores, self.starts), sizes)


def reranked(system: System) -> dict[str, Any]:
    """Train the reranker, and give its predictions on dev and test and the penalty dev chose."""
    candidates, vectoriser = system.candidates(), DictVectorizer()

    def lists(split: str, vectorise: Callable[..., Any]) -> Lists:
        pairs = zip(system.splits[split].sentences, candidates[split], strict=True)
        rows = (
            row for e, nbest in pairs for row in _rows(system.featuriser(e.sentence).tokens, nbest)
        )
        probabilities = [
            max(p, _LEAST_PROBABILITY) for nbest in candidates[split] for _, p in nbest
        ]
        starts = np.cumsum([0, *map(len, candidates[split][:-1])])
        return Lists(vectorise(rows), np.log(probabilities), starts)

    training = lists("train", vectoriser.fit_transform)
    held_out = {split: lists(split, vectoriser.transform) for split in HELD_OUT}
    gold = system.splits["train"].gold()
    errors = [
        [_errors(g, c) for c, _ in nbest]
        for g, nbest in zip(gold, candidates["train"], strict=True)
    ]
    is_best = np.array([count == min(counts) for counts in errors for count in counts])

    def chosen(weights: Any, split: str) -> list[Labels]:
        scores = np.split(held_out[split].scores(weights), held_out[split].starts[1:])
        return [nbest[s.argmax()][0] for nbest, s in zip(candidates[split], scores, strict=True)]

    def dev_f1(penalty: float) -> float:
        predicted = chosen(weights[penalty], "dev")
        return sum(system.splits["dev"].confusions(predicted), Confusion()).prf()[2]

    weights = {penalty: _fit(training, is_best, penalty) for penalty in PENALTIES}
    penalty = max(PENALTIES, key=dev_f1)
    return {"penalty": penalty, **{split: chosen(weights[penalty], split) for split in HELD_OUT}}


def oracle(gold: Sequence[Labels], candidates: Sequence[Candidates], n: int) -> list[Labels]:
    """Pick for each sentence the candidate with the fewest errors among its first n."""
    return [
        min((labels for labels, _ in nbest[:n]), key=lambda labels: _errors(expected, labels))
        for expected, nbest in zip(gold, candidates, strict=True)
    ]


def _errors(gold: Labels, predicted: Labels) -> int:
    return sum(a != b for a, b in zip(gold, predicted, strict=True))


def _fit(lists: Lists, is_best: Any, penalty: float) -> Any:
    """Fit the weights that maximise the probability of the candidates with the fewest errors."""

    def loss(weights: Any) -> tuple[float, Any]:
        scores = lists.scores(weights)
        of_best = np.where(is_best, scores, -math.inf)
        total, best_total = lists.log_sums(scores), lists.log_sums(of_best)
        excess = np.exp(scores - total) - np.exp(of_best - best_total)
        value = (total - best_total)[lists.starts].sum() + penalty * weights[1:] @ weights[1:] / 2
        gradient = lists.features.T @ excess + penalty * weights[1:]
        return value, np.concatenate([[excess @ lists.log_probabilities], gradient])

    start = np.zeros(1 + lists.features.shape[1])
    start[0] = 1
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x


def _rows(tokens: Tokens, candidates: Candidates) -> Iterator[dict[str, int]]:
    """Yield each candidate's feature counts, minus those of the first candidate.

    Subtracting leaves the ranking as it is, and makes the rows sparser.
    """
    of_edu = cache(lambda *edges: _edu_features(tokens, *edges))
    of_pair = cache(lambda *edges: _pair_features(tokens, *edges))
    first = None
    for labels, _ in candidates:
        edges = [0, *(position for position, cut in enumerate(labels, 1) if cut), len(tokens)]
        counts = Counter(name for edu in pairwise(edges) for name in of_edu(*edu))
        counts.update(
            n for pair in zip(edges, edges[1:], edges[2:], strict=False) for n in of_pair(*pair)
        )
        counts[f"count={bucket(len(edges) - 1)} in {bucket(len(tokens) // 3)}"] = 1
        first = first or counts.copy()
        counts.subtract(first)
        yield {"any": 0} | {name: count for name, count in counts.items() if count}


def _edu_features(tokens: Tokens, start: int, end: int) -> list[str]:
    """Describe an EDU by its words, its constituents, and the subtree that contains it."""
    top, verbs = tokens.syntax.lowest_spanning(start, end), _verbs(tokens, start, end)
    parts = " ".join(node.label for node in _inside(tokens, top, start, end)[:_MOST_LABELS])
    left, right = _path(tokens, top, start), _path(tokens, top, end - 1)
    return [
        f"length&verbs={bucket(end - start)} | {verbs}",
        f"first&verbs={tokens.lemmas[start]} | {verbs}",
        f"first&length={tokens.lemmas[start]} | {bucket(end - start)}",
        f"first&last={tokens.tags[start]} | {tokens.tags[end - 1]}",
        f"parts={parts}",
        f"parts&top={parts} | {top.label}",
        f"rule&verbs={top.rule} | {verbs}",
        f"left path={left}",
        f"right path={right}",
        f"bounds={left} | {right}",
    ]


def _pair_features(tokens: Tokens, start: int, cut: int, end: int) -> list[str]:
    """Describe two neighbouring EDUs, and the subtree in which the boundary between them lies."""
    top = tokens.syntax.lowest_spanning(cut - 1, cut + 1)
    verbs = f"{_verbs(tokens, start, cut)} | {_verbs(tokens, cut, end)}"
    reach = f"{top.start >= start} | {top.end <= end}"
    return [
        f"split={_path(tokens, top, cut - 1)} | {_path(tokens, top, cut)}",
        f"split&reach={top.rule} | {reach}",
        f"both verbs={verbs}",
        f"both verbs&word={verbs} | {tokens.lemmas[cut]}",
        f"both firsts={tokens.tags[start]} | {tokens.lemmas[cut]}",
        f"both lengths={bucket(cut - start)} | {bucket(end - cut)}",
    ]


def _verbs(tokens: Tokens, start: int, end: int) -> str:
    tags = tokens.tags[start:end]
    finite = sum(tag in ("VBD", "VBP", "VBZ", "MD") for tag in tags)
    return f"{min(finite, 2)} finite, other {any(tag in ('VB', 'VBG', 'VBN') for tag in tags)}"


def _inside(tokens: Tokens, node: PhraseNode, start: int, end: int) -> list[PhraseNode]:
    """Find the largest constituents that lie within these words."""
    if start <= node.start and node.end <= end:
        return [node]
    children = tokens.syntax.children(node)
    overlapping = (child for child in children if child.start < end and start < child.end)
    return [part for child in overlapping for part in _inside(tokens, child, start, end)]


def _path(tokens: Tokens, top: PhraseNode, word: int) -> str:
    """Give the first labels on the way from `top` down to a word, and then the word's tag."""
    labels, node = [], top
    while (children := tokens.syntax.children(node)) and len(labels) < _MOST_LABELS - 1:
        labels.append(node.label)
        node = next(child for child in children if word < child.end)
    return " ".join([*labels, tokens.tags[word]])
