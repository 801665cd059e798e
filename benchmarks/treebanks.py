"""The multilingual discourse parser's scores on each treebank, beside a right-branching baseline.

python -m benchmarks.treebanks corpus/treebanks test
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from spacy_edu import Document, read
from spacy_edu.evaluation.parseval import ALL
from spacy_edu.evaluation.report import Report
from spacy_edu.models.settings import RstSettings, Settings
from spacy_edu.project.disrpt import corpora_in
from spacy_edu.rst.binary import Split, splits_of, tree_from_splits
from spacy_edu.rst.confidence import verdicts
from spacy_edu.run.engine import Engine
from spacy_edu.run.job import Job
from spacy_edu.training.untagged import usual_spaces

from .pages import table
from .tree_scores import calibration_error

CONFIG = Path(__file__).parent.parent / "configs" / "parser_multilingual.cfg"


def right_branching(training: Sequence[Document]) -> Callable[[Document], Document]:
    """Make the baseline, which splits off one EDU after another with the commonest label."""
    labels = Counter(split[3:] for d in training if d.rst_tree for split in splits_of(d.rst_tree))
    ((label, _),) = labels.most_common(1)

    def parse(document: Document) -> Document:
        count = len(document.require_edus())
        splits = [Split(edu, edu + 1, count, *label) for edu in range(count - 1)]
        return replace(document, rst_tree=tree_from_splits(splits, count))

    return parse


def raw_text(document: Document, language: str) -> Document:
    """Give a document's text alone. The Chinese treebank's spaces between words are taken out."""
    if language != "zh":
        return Document(document.name, document.text)
    words = document.text.split()
    spaced = (word + " " * space for word, space in zip(words, usual_spaces(words), strict=True))
    return Document(document.name, "".join(spaced))


def parseval(gold: Sequence[Document], parsed: Sequence[Document]) -> str:
    """Format the four figures of original Parseval, and say how relations were compared."""
    report = Report()
    for pair in zip(gold, parsed, strict=True):
        report.trees.add(*pair)
    scores = report.tree_scores()
    figures = " / ".join(f"{100 * f1:.1f}" for f1 in scores["rst"][ALL].values())
    return f"{figures} ({scores['rst_labels']})"


def node_calibration(gold: Sequence[Document], parsed: Sequence[Document]) -> str:
    """Format the calibration error of all the nodes' scores."""
    pairs = [
        (found.rst_tree.score(index), is_right)
        for expected, found in zip(gold, parsed, strict=True)
        for index, (_, is_right) in enumerate(verdicts(found.rst_tree, expected.rst_tree), 1)
    ]
    return f"{calibration_error(*np.array(pairs).T):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--rst-model", default="multilingual")
    args = parser.parse_args()
    rows = []
    for corpus in corpora_in(CONFIG):
        training, gold = (
            list(read(args.folder / corpus.name / f"{split}.spacy"))
            for split in ("train", args.split)
        )
        rst = RstSettings(args.rst_model)
        run = Engine(Job(Settings("multilingual"), corpus.language, rst=rst, keeps_edus=True)).run
        parsed = list(map(run, gold))
        from_text = [run(raw_text(document, corpus.language)) for document in gold]
        baseline = list(map(right_branching(training), gold))
        figures = (parseval(gold, trees) for trees in (parsed, from_text, baseline))
        rows.append([f"`{corpus.name}`", *figures, node_calibration(gold, parsed)])
    print(
        table(["treebank", "gold EDUs", "raw text", "right-branching", "calibration error"], rows)
    )


if __name__ == "__main__":
    main()
