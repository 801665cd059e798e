"""How much `spacy-edu train` gains from a number of documents, given gold sentences.

python -m benchmarks.adaptation TRAIN TEST 0 10 50 200
"""

import random
import sys
from functools import partial

import spacy

from spacy_edu import Document, read
from spacy_edu.evaluation.report import Report, evaluate_model
from spacy_edu.pipeline.corpus import example_of
from spacy_edu.spacy_doc.running import segment_document


def adapted_scores(training: list[Document], test: list[Document]) -> dict[str, float]:
    """Adapt the default model to the training documents, if there are any, and score it."""
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter")
    if training:
        nlp.initialize(lambda: (example_of(nlp, document) for document in training))
    return evaluate_model(partial(segment_document, nlp), test, Report(), raw_text=False).scores()


def main(train_path: str, test_path: str, *sizes: str) -> None:
    training, test = list(read(train_path)), list(read(test_path))
    random.Random(0).shuffle(training)
    for size in map(int, sizes):
        scores = adapted_scores(training[:size], test)
        print(
            f"{size} documents: all-boundary F1 {100 * scores['edu_all_f']:.2f}, "
            f"in-sentence F1 {100 * scores['edu_f']:.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
