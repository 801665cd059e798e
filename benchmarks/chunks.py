"""Our chunks beside other splitters', by where their cuts fall in an annotated corpus.

pip install -e ".[splitters]"
python -m benchmarks.chunks corpus/test.spacy
"""

import argparse
import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import accumulate

import spacy_edu
from spacy_edu import Document
from spacy_edu.evaluation.measures import Annotation, without_whitespace

from .pages import table
from .timing import word_count

Splitter = Callable[[str], Sequence[str]]
HEADER = [
    "limit",
    "splitter",
    "cuts inside an EDU",
    "inside a sentence",
    "mean length",
    "words a second",
]


def splitters(limit: int) -> dict[str, Splitter]:
    """By distribution, each with its default settings, counting characters, with no overlap."""
    import chonkie
    import semantic_text_splitter
    import semchunk
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    nlp, recursive = spacy_edu.load(), chonkie.RecursiveChunker(chunk_size=limit)
    return {
        "spacy-edu": lambda text: [chunk.text for chunk in spacy_edu.chunks(nlp(text), limit)],
        "langchain-text-splitters": RecursiveCharacterTextSplitter(
            chunk_size=limit, chunk_overlap=0
        ).split_text,
        "semantic-text-splitter": semantic_text_splitter.TextSplitter(limit).chunks,
        "chonkie": lambda text: [chunk.text for chunk in recursive(text)],
        "semchunk": semchunk.chunkerify(len, limit),
    }


def measured(split: Splitter, documents: Sequence[Document], limit: int) -> list[object]:
    split("The first call may load a model.")
    start = time.perf_counter()
    results = [split(document.text) for document in documents]
    seconds = time.perf_counter() - start
    cuts = in_edus = in_sentences = 0
    lengths = []
    for document, result in zip(documents, results, strict=True):
        gold, chunks = Annotation.of(document), [own.strip() for own in result if own.strip()]
        *offsets, end = accumulate(len(without_whitespace(chunk)) for chunk in chunks)
        if end != gold.length:
            raise SystemExit(f"The chunks of {document.name} lose or repeat text.")
        cuts += len(offsets)
        in_edus += len(set(offsets) - gold.edus)
        in_sentences += len(set(offsets) - gold.sentences)
        lengths += map(len, chunks)
    mean = sum(lengths) / len(lengths) / limit
    return [
        f"{in_edus / cuts:.1%}",
        f"{in_sentences / cuts:.1%}",
        f"{mean:.0%}",
        int(float(f"{word_count(documents) / seconds:.2g}")),
    ]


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
