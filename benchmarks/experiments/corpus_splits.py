"""The corpus's splits as sentences with constituency trees, exactly as training makes them."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import chain, islice
from typing import Any

from benchmarks.corpus_syntax import CorpusSyntaxAnalyser
from spacy_edu.data.passage import LabelledSentence, ParsedSentence
from spacy_edu.data.syntax_tree import Constituent, SyntaxTree
from spacy_edu.edu import Labels
from spacy_edu.evaluation.measures import Confusion
from spacy_edu.models.resolve import SHIPPED_ENCODERS

from .workspace import Workspace

# Constituency trees come from the shipped model of a given name, or with this name from the corpus.
CORPUS_TREES = "corpus"


@dataclass(frozen=True)
class CorpusSplit:
    """The labelled sentences of train, dev or test, and the lemma table learnt from them."""

    sentences: list[LabelledSentence]
    sentence_counts: list[int]  # of each document
    lemmas: dict[str, str]

    def by_document(self, of_sentences: Sequence[Any]) -> list[list[Any]]:
        """Group values by document, given one value for each sentence."""
        remaining = iter(of_sentences)
        return [list(islice(remaining, count)) for count in self.sentence_counts]

    def gold(self) -> list[Labels]:
        return [sentence.labels() for sentence in self.sentences]

    def confusions(self, predicted: Sequence[Labels]) -> list[Confusion]:
        """Count the right and wrong in-sentence boundaries of each document."""
        each = [confusion(*pair) for pair in zip(self.gold(), predicted, strict=True)]
        return [sum(sentences, Confusion()) for sentences in self.by_document(each)]


def confusion(gold: Labels, predicted: Labels) -> Confusion:
    pairs = list(zip(gold, predicted, strict=True))
    kinds = (True, True), (False, True), (True, False), (False, False)
    return Confusion(*map(pairs.count, kinds))


def parsed_split(workspace: Workspace, syntax_source: str, split: str) -> CorpusSplit:
    """Give a split with constituency trees from this source. They are made once, and stored."""
    stored = workspace.step(
        f"parses/{syntax_source}-{split}", lambda: _parse(workspace, syntax_source, split)
    )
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
    return CorpusSplit(sentences, stored["sentence_counts"], stored["lemmas"])


def _parse(workspace: Workspace, syntax_source: str, split: str) -> dict[str, Any]:
    """Give a split's sentences constituency trees, as data that can be stored in JSON."""
    model, parser_setting = (
        ("paper", "doc") if syntax_source == CORPUS_TREES else (syntax_source, "builtin")
    )
    documents = workspace.documents(split)
    # Both designs get the same encoder, so that they differ in nothing but their CRFs.
    encoder = SHIPPED_ENCODERS["paper"] if model == "default" else None
    by_document, lemmas = CorpusSyntaxAnalyser(model, parser_setting, encoder).sentences(
        documents, as_in_training=True
    )
    return {
        "sentences": [
            (e.sentence.words, astuple(e.sentence.tree), e.sentence.evidence, sorted(e.boundaries))
            for e in chain(*by_document)
        ],
        "sentence_counts": list(map(len, by_document)),
        "lemmas": lemmas,
    }
