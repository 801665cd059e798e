"""The model's own view of an annotated corpus, for the benchmarks."""

from collections.abc import Iterable
from itertools import chain

import spacy

from spacy_edu.data.document import Document
from spacy_edu.data.languages import ANY_LANGUAGE
from spacy_edu.data.sentence import LabelledSentence
from spacy_edu.models.settings import Settings
from spacy_edu.pipeline.runtime import Runtime
from spacy_edu.spacy_doc.conversion import annotated_doc
from spacy_edu.spacy_doc.inputs import gold_passages
from spacy_edu.spacy_doc.tokenising import with_tokens
from spacy_edu.training.crfs import corpus_lemmas, labelled_sentences


class Study:
    """A model, and the sentences that training would make of any documents with it."""

    def __init__(self, model: str, parser: str = "auto") -> None:
        self._runtime = Runtime(Settings(model, parser), ANY_LANGUAGE)
        self.segmenter = self._runtime.model.segmenter

    def sentences(
        self, documents: Iterable[Document], *, as_in_training: bool = False
    ) -> tuple[list[list[LabelledSentence]], dict[str, str]]:
        """Each document's sentences, and a lemma table.

        Training withholds the evidence on the documents that the encoder learnt from.
        """
        model, analyser = self._runtime.model, self._runtime.finder().analyser
        nlp = spacy.blank(model.language)
        docs = [annotated_doc(nlp.vocab, with_tokens(nlp, document)) for document in documents]
        corpus = gold_passages(docs, self._runtime.settings)
        found = labelled_sentences(corpus, analyser, model.encoder if as_in_training else None)
        return found, corpus_lemmas(corpus, list(chain(*found)), model.rules.spelling)
