"""Raw-text F1 on a corpus whose every sentence has one kind of damage.

python -m benchmarks.damage corpus/dev.spacy default fast accurate
"""

import argparse
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from random import Random

import spacy_edu
from spacy_edu import Document
from spacy_edu.data.document import edus_from_starts
from spacy_edu.evaluation.measures import Confusion
from spacy_edu.project.encoder import gold_documents
from spacy_edu.training.damage import DAMAGES, Damage
from spacy_edu.training.sentences import TrainingSentence

from .accuracy import on_raw_text
from .pages import table


def damaged(sentences: Sequence[TrainingSentence], damage: Damage, rng: Random) -> Document:
    """Damage each sentence, and join the sentences into a document with gold EDUs."""
    text, starts = "", []
    for sentence in (damage(clean, rng) for clean in sentences):
        if text and sentence.opens_paragraph:
            text = f"{text.rstrip()}\n\n"
        pairs = zip(sentence.words, sentence.spaces, strict=True)
        offsets = accumulate((len(word) + space for word, space in pairs), initial=len(text))
        starts += [at for at, opens in zip(offsets, sentence.edu_starts, strict=False) if opens]
        text += sentence.text
    return Document("", text, edus_from_starts(text, starts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("models", nargs="+")
    args = parser.parse_args()
    corpus, pipelines = gold_documents(args.corpus), list(map(spacy_edu.load, args.models))
    rows = []
    for name, damage in {"none": lambda sentence, _: sentence, **DAMAGES}.items():
        documents = [damaged(sentences, damage, Random(key)) for key, sentences in corpus.items()]
        totals = (sum(on_raw_text(nlp, documents), Confusion()) for nlp in pipelines)
        rows.append([name, *(f"{100 * total.prf()[2]:.1f}" for total in totals)])
    print(table(["damage", *(f"`{model}`" for model in args.models)], rows))


if __name__ == "__main__":
    main()
