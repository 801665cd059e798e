"""Scores encoders by themselves, without CRFs, on the three corpora by which one is chosen.

python -m benchmarks.encoders corpus/all SCIDTB_DEV.conllu compact training/encoder_compact

The left-out genres are GUM's non-commercial ones in train. They are no test for an encoder that
has learnt from them.
"""

import sys
from statistics import mean

from spacy_edu import read
from spacy_edu.data.document import Document
from spacy_edu.evaluation.measures import Confusion
from spacy_edu.project.gum import NON_COMMERCIAL_GENRES
from spacy_edu.training.reserve import genre

from .corpus_syntax import CorpusSyntaxAnalyser
from .pages import table


def in_sentence_f1(analyser: CorpusSyntaxAnalyser, documents: list[Document]) -> float:
    total = Confusion()
    for examples in analyser.sentences(documents)[0]:
        for example in examples:
            scores = enumerate((example.sentence.evidence or ())[1:], start=1)
            total += Confusion.of(example.boundaries, (i for i, odds in scores if odds > 0))
    return 100 * total.prf()[2]


def main(gum: str, scidtb: str, *encoders: str) -> None:
    left_out = [d for d in read(f"{gum}/train.spacy") if genre(d.name) in NON_COMMERCIAL_GENRES]
    corpora, rows = [list(read(f"{gum}/dev.spacy")), left_out, list(read(scidtb))], []
    for encoder in encoders:
        analyser = CorpusSyntaxAnalyser("fast", encoder=encoder)
        figures = [in_sentence_f1(analyser, documents) for documents in corpora]
        rows.append([f"`{encoder}`", *(f"{f1:.2f}" for f1 in (*figures, mean(figures)))])
    print(table(["encoder", "GUM dev", "left-out genres", "SciDTB dev", "mean"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
