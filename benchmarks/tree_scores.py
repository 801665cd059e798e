"""Measures how far the discourse parser's node scores can be trusted, and what `keep_tree` gains.

python -m benchmarks.tree_scores corpus/trees/test.spacy --rst-model default accurate
python -m benchmarks.tree_scores corpus/trees/dev.spacy --rst-model default accurate --fit

With --fit it prints the weights for spacy_edu/rst/confidence.py instead.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from random import Random
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from spacy_edu import read
from spacy_edu.data.discourse import SATELLITE, SPAN, DiscourseTree, Node
from spacy_edu.data.relations import relation_class
from spacy_edu.models.resolve import load_parser
from spacy_edu.models.rst_model import load_discourse_parser
from spacy_edu.rst import parser as parser_module
from spacy_edu.rst.binary import splits_of, tree_from_splits
from spacy_edu.rst.confidence import LABEL_COLUMNS, ROLES, attachments, node_features, verdicts
from spacy_edu.rst.parser import DiscourseParser
from spacy_edu.rst.units import Unit
from spacy_edu.spacy_doc.blank import OffsetTokenizer
from spacy_edu.training.rst_examples import rst_examples

Corpus = Sequence[tuple[Sequence[Unit], DiscourseTree]]
# No held-out text is long enough to be parsed in parts, so the parts are made small.
SMALL_PARTS = 60
BINS = 10
# Half of a tree's subtrees cover nearly all of it, so each tree is drawn from this many times.
DRAWS = 8


def load_corpus(path: str) -> Corpus:
    """Read each document's EDUs, as the parser takes them, and its gold tree."""
    documents = [document for document in read(path) if document.rst_tree]
    examples = rst_examples(documents, OffsetTokenizer("en", splits=True))
    return [(e.units, d.rst_tree) for e, d in zip(examples, documents, strict=True)]


def loaded_parser(name: str) -> DiscourseParser:
    """Load a discourse parser that encodes each window only once."""
    parser = load_discourse_parser(load_parser(name), None)
    encode = cache(lambda words: parser.word_vectors(list(map(list, words))))
    return replace(parser, word_vectors=lambda words: encode(tuple(map(tuple, words))))


def in_parts_of(size: int) -> AbstractContextManager:
    """Give a context in which the parser takes at most this many EDUs at once."""
    return patch.object(parser_module, "MOST_EDUS_AT_ONCE", size)


def fit(parsers: Sequence[DiscourseParser], corpus: Corpus) -> None:
    """Print the weights that fit these parsers' trees, of whole texts and of texts in parts."""
    found = []
    for size in (parser_module.MOST_EDUS_AT_ONCE, SMALL_PARTS):
        with in_parts_of(size):
            for parser, (units, gold) in ((p, pair) for p in parsers for pair in corpus):
                decisions, cuts = parser.decisions(units)
                tree = tree_from_splits([decision.split for decision in decisions], len(units))
                right = verdicts(tree, gold)
                are_small = [size == SMALL_PARTS] * len(right)
                found.append((*node_features(tree, decisions, cuts), right, are_small))
    roles, features, right, are_small = map(np.concatenate, zip(*found, strict=True))
    places, labels = [], []
    for role in ROLES:
        # Small parts hurt every node, which parts of the real size do not. A last column takes
        # that effect up, and its weight is dropped.
        chosen = roles == role
        inputs = np.column_stack([features[chosen], are_small[chosen]])
        places.append(logistic_weights(inputs, right[chosen, 0])[:-1])
        chosen &= right[:, 0]
        labels.append(logistic_weights(features[chosen][:, LABEL_COLUMNS], right[chosen, 1]))
    print(f"PLACE_WEIGHTS = {places}\nLABEL_WEIGHTS = {labels}")


def logistic_weights(features: np.ndarray, targets: np.ndarray) -> list[float]:
    """Fit a logistic regression. The first column is the constant."""
    model = LogisticRegression().fit(features[:, 1:], targets)
    return np.append(model.intercept_, model.coef_).round(2).tolist()


def calibration_error(scores: np.ndarray, are_right: np.ndarray) -> float:
    """Give the mean gap between score and share right, over bins of equal width."""
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - are_right)).sum() / len(scores))


def print_calibration(title: str, trees: Sequence[DiscourseTree], corpus: Corpus) -> None:
    """Print a row for each role of the nodes that have a score."""
    by_role = {"satellites": [], "their nuclei": [], "nuclei of lists": []}
    for tree, (_, gold) in zip(trees, corpus, strict=True):
        for index, (_, is_right) in enumerate(verdicts(tree, gold), 1):
            node = tree.nodes[index]
            role = "their nuclei" if node.relation == SPAN else "nuclei of lists"
            if (score := tree.score(index)) is not None:
                by_role["satellites" if node.nuclearity == SATELLITE else role] += [
                    (score, is_right)
                ]
    for role, pairs in by_role.items():
        scores, are_right = np.array(sorted(pairs, key=lambda pair: -pair[0])).T
        print(
            f"{title}, {len(pairs)} {role}: {are_right.mean():.1%} right, mean score "
            f"{scores.mean():.1%}, surest third {are_right[: len(pairs) // 3].mean():.1%} right, "
            f"calibration error {calibration_error(scores, are_right):.3f}",
            flush=True,
        )


def some_subtrees(gold: DiscourseTree, share: float, rng: Random) -> DiscourseTree:
    """Make a forest of a random share of the subtrees below the root. Some lie inside others."""
    inner = [index for index in range(1, len(gold.nodes)) if gold.children[index]]
    chosen = set(rng.sample(inner, round(len(inner) * share)))
    attached = {below for index in chosen for below in gold.subtree_indices(index)[1:]}
    return DiscourseTree(
        tuple(
            node if index in attached else Node(node.start, node.end)
            for index, node in enumerate(gold.nodes)
            if index in attached or index in chosen or not gold.children[index]
        )
    )


def parseval_keys(tree: DiscourseTree) -> set[tuple]:
    """Give each split's span, nuclearity and class."""
    return {(s.start, s.end, s.nuclearity, relation_class(s.relation)) for s in splits_of(tree)}


def print_finishing(
    parser: DiscourseParser, free: Sequence[DiscourseTree], corpus: Corpus, share: float
) -> None:
    """Print how the gold splits that are not given fare, with the given subtrees and without."""
    rng, finished, lost, counts = Random(0), [], 0, np.zeros(5)
    for unaided, (units, gold) in zip(free, corpus, strict=True):
        given = some_subtrees(gold, share, rng)
        finished.append(parser(units, given))
        lost += len(set(attachments(given)) - set(attachments(finished[-1])))
        others = parseval_keys(gold) - parseval_keys(given)
        found = [parseval_keys(tree) for tree in (unaided, finished[-1])]
        spans = [{key[:2] for key in keys} for keys in found]
        right_spans = (sum(key[:2] in side for key in others) for side in spans)
        counts += len(others), *right_spans, *(len(others & keys) for keys in found)
    print(
        f"given {share:.0%} of the subtrees: {lost} nodes lost; of {counts[0]:.0f} other splits, "
        "right span {:.1%} -> {:.1%}, all three {:.1%} -> {:.1%}".format(*counts[1:] / counts[0])
    )
    print_calibration(f"given {share:.0%}", finished, corpus)


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    arguments.add_argument("corpus")
    arguments.add_argument("--rst-model", nargs="+", default=["default"])
    arguments.add_argument("--fit", action="store_true")
    args = arguments.parse_args()
    corpus = load_corpus(args.corpus)
    if args.fit:
        fit(list(map(loaded_parser, args.rst_model)), corpus)
        return
    for name in args.rst_model:
        print(name)
        parser = loaded_parser(name)
        trees = [parser(units) for units, _ in corpus]
        print_calibration("whole texts", trees, corpus)
        with in_parts_of(SMALL_PARTS):
            in_parts = [parser(units) for units, _ in corpus]
        print_calibration(f"in parts of {SMALL_PARTS}", in_parts, corpus)
        print_finishing(parser, trees * DRAWS, [*corpus] * DRAWS, 0.5)
        print_finishing(parser, trees, corpus, 0.1)


if __name__ == "__main__":
    main()
