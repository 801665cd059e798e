"""Sentence F1 from raw text, for the languages in docs/accuracy.md that have no EDUs to score.

python -m benchmarks.sentences FOLDER

The folder has a JSON Lines file for each language, named by its code. Each row lists some
consecutive "sentences". Only the boundaries between them count.
"""

import argparse
from itertools import accumulate
from pathlib import Path

import srsly

from spacy_edu import load, segment
from spacy_edu.evaluation.measures import Confusion

from .pages import table

_WITHOUT_SPACES = ("ja", "zh")


def confusion(path: Path, model: str) -> Confusion:
    """Join each row's sentences as the language does, and count the starts that are found."""
    gap = "" if path.stem in _WITHOUT_SPACES else " "
    rows = [row["sentences"] for row in srsly.read_jsonl(path)]
    documents = segment(load(model, lang=path.stem), map(gap.join, rows))
    counts = (
        Confusion.of(
            accumulate(len(sentence + gap) for sentence in sentences[:-1]),
            (document.sentence_starts or [])[1:],
        )
        for sentences, document in zip(rows, documents, strict=True)
    )
    return sum(counts, Confusion())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--only", nargs="+", metavar="CODE")
    args = parser.parse_args()
    paths = [p for p in sorted(args.folder.glob("*.jsonl")) if not args.only or p.stem in args.only]
    rows = (
        [path.stem, *(f"{100 * figure:.1f}" for figure in confusion(path, args.model).prf())]
        for path in paths
    )
    print(table(["language", "precision", "recall", "F1"], rows))


if __name__ == "__main__":
    main()
