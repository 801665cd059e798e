"""The figures in docs/accuracy.md: all-boundary F1 on DISRPT's files.

python -m benchmarks.languages DISRPT/data test
python -m benchmarks.languages DISRPT/data test --only spa.rst.rststb --model es_model
"""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_edu import Document, load, read, segment
from spacy_edu.evaluation.measures import Annotation, Confusion
from spacy_edu.project.disrpt import RRG, corpora_in
from spacy_edu.training.untagged import usual_spaces

from .resampling import f1_interval

CONFIG = Path(__file__).parent.parent / "configs" / "multilingual.cfg"


def as_running_text(document: Document) -> Document:
    """Give a document's text alone. Most DISRPT files record no spacing, which is then guessed."""
    if any(row for block in document.originals.conllu for row in block.rows if "After" in row[-1]):
        return Document(document.name, document.text)
    words = [document.text[start:end] for start, end in document.tokens_or_words()]
    spaced = (word + " " * space for word, space in zip(words, usual_spaces(words), strict=True))
    return Document(document.name, "".join(spaced))


def f1(gold: Sequence[Document], predicted: Iterable[Document]) -> str:
    """Format the all-boundary F1 with its 95% interval."""
    pairs = zip(map(Annotation.of, gold), map(Annotation.of, predicted), strict=True)
    counts = [Confusion.of(expected.edus, found.edus) for expected, found in pairs]
    low, high = f1_interval(counts)
    return f"{100 * sum(counts, Confusion()).prf()[2]:.1f} ({low:.1f} to {high:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--only", nargs="+", metavar="CORPUS")
    args = parser.parse_args()
    print('| corpus | given sentences | `sentences="model"` | raw text |')
    for corpus in corpora_in(CONFIG):
        if corpus.name == RRG or (args.only and corpus.name not in args.only):  # DISRPT lacks RRG
            continue
        gold = list(read(args.data / corpus.name / f"{corpus.name}_{args.split}.conllu"))
        guidelines = corpus.name if corpus.epochs else None
        nlp = load(args.model, lang=corpus.language, guidelines=guidelines)
        unmarked = (replace(document, sentence_starts=None) for document in gold)
        inputs = gold, unmarked, map(as_running_text, gold)
        print(
            f"| `{corpus.name}` |",
            *(f"{f1(gold, segment(nlp, documents))} |" for documents in inputs),
        )


if __name__ == "__main__":
    main()
