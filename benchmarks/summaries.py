"""Scores summaries by ROUGE-1 against GUM's, and fits the weights that choose their sentences.

pip install -e ".[benchmarks]"
python -m benchmarks.summaries assets/gum --fit
python -m benchmarks.summaries assets/gum --split test
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from rouge_score.tokenizers import DefaultTokenizer
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc, DocBin

import spacy_edu
from spacy_edu.data.discourse import DiscourseTree, Node
from spacy_edu.project.gum import _splits
from spacy_edu.rst.summary import candidates_in
from spacy_edu.rst.summary.choice import chosen_wordings
from spacy_edu.rst.summary.ranking import (
    Candidate,
    Ranking,
    Signals,
    stems_of,
    word_signals,
)
from spacy_edu.rst.summary.sentences import sentences_of
from spacy_edu.spacy_doc.details import leaves_in, tree_in
from spacy_edu.spacy_doc.rst_units import document_around

from .pages import table

MAX_LENGTH = 380
# Fitted like the shipped weights, but with no discourse tree.
WEIGHTS_WITHOUT_TREE = Signals(1.35, 2.5, 0.0, 0.72, 1.17, -0.75, -1.08)
_REFERENCE = re.compile(r"^# meta::summary\d* = (?:\([^)]*\) )?(.*)", re.MULTILINE)
_TOKENIZER = DefaultTokenizer(use_stemmer=True)


class Case(NamedTuple):
    """A parsed document, and the summaries that GUM has for it."""

    doc: Doc
    references: list[str]


def cases_of(gum: Path, split: str, model: str, folder: Path | None) -> list[Case]:
    """Segment and parse a split's raw texts. If `folder` is given, keep the result there."""
    paths = [gum / "dep" / f"{name}.conllu" for name in _splits(gum)[split]]
    nlp, stored = spacy_edu.load(model), folder and folder / f"{split}.spacy"
    if stored and stored.exists():
        docs = list(DocBin().from_disk(stored).get_docs(nlp.vocab))
    else:
        nlp.add_pipe("rst_parser")
        docs = [nlp(document.text) for path in paths for document in spacy_edu.read(path)]
        if stored:
            DocBin(docs=docs).to_disk(stored)
    references = [_REFERENCE.findall(path.read_text("utf-8")) for path in paths]
    return list(map(Case, docs, references))


@cache
def stem_counts(text: str) -> Counter[str]:
    return Counter(_TOKENIZER.tokenize(text))


def rouge_1(summary: str, references: Sequence[str]) -> float:
    """Give the F score of the words that a summary shares with a reference, as a mean over all."""
    ours = stem_counts(summary)
    return 100 * mean(
        2 * (ours & theirs).total() / (ours.total() + theirs.total())
        for theirs in map(stem_counts, references)
    )


def candidates_of(doc: Doc, *, uses_tree: bool) -> tuple[dict[int, Candidate], list[str]]:
    """Find a Doc's candidate sentences. Without the tree, each EDU is a root by itself."""
    edus = leaves_in(doc.spans["edu"])
    unattached = DiscourseTree(tuple(Node(edu, edu + 1) for edu in range(len(edus))))
    tree = tree_in(doc.spans["edu"]) if uses_tree else None
    return candidates_in(document_around(edus)[0], tree or unattached, 0)


def fitted_weights(cases: Sequence[Case], *, uses_tree: bool) -> Signals:
    """Fit a logistic regression for whether a reference summary has a word of its document."""
    rows, labels = [], []
    for doc, references in cases:
        signals = word_signals(*candidates_of(doc, uses_tree=uses_tree))
        for stems in (set(stems_of(reference)) for reference in references):
            rows += [s if uses_tree else s._replace(nuclearity=0) for s in signals.values()]
            labels += [stem in stems for stem in signals]
    model = LogisticRegression(C=100, fit_intercept=False, tol=1e-6, max_iter=1000)
    return Signals(*model.fit(rows, labels).coef_[0].round(2).tolist())


def summariser(weights: Signals, *, uses_tree: bool) -> Callable[[Doc], str]:
    def summary(doc: Doc) -> str:
        candidates, texts = candidates_of(doc, uses_tree=uses_tree)
        chosen = chosen_wordings(candidates, Ranking(candidates, texts, weights), MAX_LENGTH, len)
        return " ".join(wording.text for wording in chosen)

    return summary


def lead(doc: Doc) -> str:
    """Take sentences and headings from the top, and skip any that does not fit."""
    document, summary = document_around(leaves_in(doc.spans["edu"]))[0], ""
    for sentence in sentences_of(document, set(), is_english=True):
        if len(longer := f"{summary} {sentence.text}".strip()) <= MAX_LENGTH:
            summary = longer
    return summary


def report(cases: Sequence[Case]) -> str:
    """Tabulate each method's score, and a 95% interval of its difference from `summary`."""
    methods = {
        "`summary`": lambda doc: " ".join(map(str, doc._.rst_tree.summary(MAX_LENGTH))),
        "the same without the tree": summariser(WEIGHTS_WITHOUT_TREE, uses_tree=False),
        "the text's first sentences": lead,
    }
    scores = np.array([[rouge_1(m(doc), texts) for doc, texts in cases] for m in methods.values()])
    samples = np.random.default_rng(0).integers(len(cases), size=(2000, len(cases)))
    rows = []
    for name, row in zip(methods, scores, strict=True):
        low, high = np.percentile((row - scores[0])[samples].mean(axis=1), [2.5, 97.5])
        rows.append([name, float(row.mean()), f"{low:+.1f} to {high:+.1f}" if rows else ""])
    return table(["sentences chosen by", "ROUGE-1", "difference, 95% interval"], rows)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path, help="a folder with GUM's splits.md and dep/")
    arguments.add_argument("--split", default="dev", choices=["train", "dev", "test"])
    arguments.add_argument("--model", default="default", help="the segmenter, except for --fit")
    arguments.add_argument("--fit", action="store_true", help="print weights fitted on train")
    arguments.add_argument("--cache", type=Path, help="a folder for the parsed documents")
    args = arguments.parse_args()
    if args.fit:
        cases = cases_of(args.gum, "train", "fast", args.cache)
        print("with the tree:", fitted_weights(cases, uses_tree=True))
        print("without:", fitted_weights(cases, uses_tree=False))
    else:
        print(report(cases_of(args.gum, args.split, args.model, args.cache)))


if __name__ == "__main__":
    main()
