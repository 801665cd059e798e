"""The in-sentence F1 of encoders by themselves, to compare teachers and students.

python -m benchmarks.teachers corpus/dev.spacy training/encoder_large training/encoder_base
"""

import sys

from spacy_edu import read
from spacy_edu.evaluation.measures import Confusion
from spacy_edu.project.gum import NON_COMMERCIAL_GENRES
from spacy_edu.training.reserve import genre

from .corpus_syntax import CorpusSyntaxAnalyser
from .pages import table


def main(corpus: str, *encoders: str) -> None:
    documents, rows = list(read(corpus)), []
    for encoder in encoders:
        by_document, _ = CorpusSyntaxAnalyser("default", encoder=encoder).sentences(documents)
        totals = {True: Confusion(), False: Confusion()}
        for document, examples in zip(documents, by_document, strict=True):
            for example in examples:
                scores = enumerate((example.sentence.evidence or ())[1:], start=1)
                found = (position for position, log_odds in scores if log_odds > 0)
                is_left_out = genre(document.name) in NON_COMMERCIAL_GENRES
                totals[is_left_out] += Confusion.of(example.boundaries, found)
        groups = totals[True] + totals[False], totals[False], totals[True]
        rows.append([f"`{encoder}`", *(f"{100 * group.prf()[2]:.2f}" for group in groups)])
    print(table(["encoder", "all genres", "commercial", "non-commercial"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
