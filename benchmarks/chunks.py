"""Counts how many of each splitter's cuts fall inside the EDUs and sentences of a corpus.

pip install -e ".[splitters]"
python -m benchmarks.chunks corpus/test.spacy
"""

import argparse
from collections.abc import Sequence
from importlib.metadata import version
from itertools import accumulate

import spacy_edu
from spacy_edu import Document
from spacy_edu.evaluation.measures import Annotation, without_whitespace

from .pages import table
from .splitters import Splitter, splitters

HEADER = ["limit", "splitter", "cuts inside an EDU", "inside a sentence", "mean length"]


def measured(split: Splitter, documents: Sequence[Document], limit: int) -> list[object]:
    """Give the shares of cuts inside an EDU and inside a sentence, and how full a chunk is."""
    cuts = in_edus = in_sentences = 0
    lengths = []
    for document in documents:
        gold, chunks = (
            Annotation.of(document),
            list(filter(None, map(str.strip, split(document.text)))),
        )
        *offsets, end = accumulate(len(without_whitespace(chunk)) for chunk in chunks)
        if end != gold.length:
            raise SystemExit(f"The chunks of {document.name} lose or repeat text.")
        cuts += len(offsets)
        in_edus += len(set(offsets) - gold.edus)
        in_sentences += len(set(offsets) - gold.sentences)
        lengths += map(len, chunks)
    mean = sum(lengths) / len(lengths) / limit
    return [f"{in_edus / cuts:.1%}", f"{in_sentences / cuts:.1%}", f"{mean:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--limits", type=int, nargs="+", default=[120, 200, 500])
    args = parser.parse_args()
    documents = list(spacy_edu.read(args.corpus))
    rows = [
        [limit, f"{name} {version(name)}", *measured(split, documents, limit)]
        for limit in args.limits
        for name, split in splitters(limit).items()
    ]
    print(table(HEADER, rows))


if __name__ == "__main__":
    main()
