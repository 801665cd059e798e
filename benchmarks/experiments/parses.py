"""The corpus as parsed sentences, by each parser, exactly as training makes them."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from typing import Any

import spacy

from spacy_edu.pipeline.conversion import annotated_doc
from spacy_edu.pipeline.runtime import Runtime
from spacy_edu.pipeline.settings import Settings
from spacy_edu.pipeline.training import corpus_lemmas, labelled_sentences
from spacy_edu.pipeline.words import Words
from spacy_edu.scoring import Confusion
from spacy_edu.segmenter.fitting import Labels
from spacy_edu.sentence import LabelledSentence, ParsedSentence
from spacy_edu.tree import Constituent, Tree

from .workspace import Workspace

# A source of trees is a shipped model's name, or this for the corpus's own.
CORPUS_TREES = "corpus"


@dataclass(frozen=True)
class Split:
    sentences: list[LabelledSentence]
    sentence_counts: list[int]  # of each document
    lemmas: dict[str, str]

    def by_document(self, of_sentences: Sequence[Any]) -> list[list[Any]]:
        remaining = iter(of_sentences)
        return [list(islice(remaining, count)) for count in self.sentence_counts]

    def gold(self) -> list[Labels]:
        return [sentence.labels() for sentence in self.sentences]

    def confusions(self, predicted: Sequence[Labels]) -> list[Confusion]:
        """In-sentence boundaries, for each document."""
        each = [confusion(*pair) for pair in zip(self.gold(), predicted, strict=True)]
        return [sum(own, Confusion()) for own in self.by_document(each)]


def confusion(gold: Labels, predicted: Labels) -> Confusion:
    pairs = list(zip(gold, predicted, strict=True))
    kinds = (True, True), (False, True), (True, False), (False, False)
    return Confusion(*map(pairs.count, kinds))


def parsed(workspace: Workspace, trees: str, split: str) -> Split:
    stored = workspace.step(f"parses/{trees}-{split}", lambda: _parse(workspace, trees, split))
    sentences = [
        LabelledSentence(
            ParsedSentence(
                tuple(words),
                Tree(tuple(tags), tuple(Constituent(*phrase) for phrase in phrases)),
                evidence and tuple(evidence),
            ),
            frozenset(boundaries),
        )
        for words, (tags, phrases), evidence, boundaries in stored["sentences"]
    ]
    return Split(sentences, stored["sentence_counts"], stored["lemmas"])


def _parse(workspace: Workspace, trees: str, split: str) -> dict[str, Any]:
    model, parser = ("paper", "doc") if trees == CORPUS_TREES else (trees, "builtin")
    runtime = Runtime(Settings(model, parser), "en")
    nlp = spacy.blank("en")
    corpus = [Words(annotated_doc(nlp, document)) for document in workspace.documents(split)]
    examples = labelled_sentences(corpus, runtime, runtime.analyser(), runtime.model.encoder)
    return {
        "sentences": [
            (e.sentence.words, astuple(e.sentence.tree), e.sentence.evidence, sorted(e.boundaries))
            for e in examples
        ],
        "sentence_counts": list(_sentence_counts(corpus, examples)),
        "lemmas": corpus_lemmas(corpus, examples),
    }


def _sentence_counts(corpus: list[Words], examples: list[LabelledSentence]) -> Iterator[int]:
    lengths = (len(example.sentence.words) for example in examples)
    for document in corpus:
        words = count = 0
        while words < len(document):
            words, count = words + next(lengths), count + 1
        yield count
