"""Gives an annotated corpus constituency trees and evidence, exactly as training does."""

from collections.abc import Iterable
from itertools import chain

import spacy

from spacy_edu.data.document import Document
from spacy_edu.data.languages import ANY_LANGUAGE
from spacy_edu.data.passage import LabelledSentence
from spacy_edu.models.catalogue import Choice, load_encoder
from spacy_edu.models.settings import Settings
from spacy_edu.pipeline.runtime import Runtime
from spacy_edu.spacy_doc.conversion import annotated_doc
from spacy_edu.spacy_doc.inputs import gold_passages
from spacy_edu.spacy_doc.tokenising import with_tokens
from spacy_edu.training.crfs import corpus_lemmas, labelled_sentences


class CorpusSyntaxAnalyser:
    """Analyses gold documents with a model. `syntax_source` is the `parser` setting.

    `encoder` names an encoder to run in place of the model's.
    """

    def __init__(self, model: str, syntax_source: str = "auto", encoder: str | None = None) -> None:
        self._runtime = Runtime(Settings(model, syntax_source), ANY_LANGUAGE)
        if encoder:
            self._runtime.use(Choice(model).load(load_encoder(encoder)))
        self.segmenter = self._runtime.model.segmenter

    def sentences(
        self, documents: Iterable[Document], *, as_in_training: bool = False
    ) -> tuple[list[list[LabelledSentence]], dict[str, str]]:
        """Give each document's labelled sentences, and a lemma table learnt from them.

        With `as_in_training`, the documents that the encoder was trained on get no evidence.
        """
        model, analyser = self._runtime.model, self._runtime.finder().analyser
        nlp = spacy.blank(model.language)
        docs = [annotated_doc(nlp.vocab, with_tokens(nlp, document)) for document in documents]
        corpus = gold_passages(docs, self._runtime.settings)
        found = labelled_sentences(corpus, analyser, model.encoder if as_in_training else None)
        return found, corpus_lemmas(corpus, list(chain(*found)), model.rules.spelling)
