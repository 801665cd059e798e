"""The corpus as parsed sentences, by each parser, exactly as training makes them."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import chain, islice
from typing import Any

from benchmarks.study import Study
from spacy_edu.data.sentence import LabelledSentence, ParsedSentence
from spacy_edu.data.syntax_tree import Constituent, SyntaxTree
from spacy_edu.evaluation.measures import Confusion
from spacy_edu.segmenter import Labels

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
                SyntaxTree(tuple(tags), tuple(Constituent(*phrase) for phrase in phrases)),
                evidence and tuple(evidence),
            ),
            frozenset(boundaries),
        )
        for words, (tags, phrases), evidence, boundaries in stored["sentences"]
    ]
    return Split(sentences, stored["sentence_counts"], stored["lemmas"])


def _parse(workspace: Workspace, trees: str, split: str) -> dict[str, Any]:
    model, parser = ("paper", "doc") if trees == CORPUS_TREES else (trees, "builtin")
    documents = workspace.documents(split)
    by_document, lemmas = Study(model, parser).sentences(documents, as_in_training=True)
    return {
        "sentences": [
            (e.sentence.words, astuple(e.sentence.tree), e.sentence.evidence, sorted(e.boundaries))
            for e in chain(*by_document)
        ],
        "sentence_counts": list(map(len, by_document)),
        "lemmas": lemmas,
    }
