"""Gives an annotated corpus constituency trees and evidence, exactly as training does."""

from collections.abc import Iterable
from itertools import chain

import spacy

from spacy_edu.data.document import Document
from spacy_edu.data.passage import LabelledSentence
from spacy_edu.models.resolve import load_encoder, resolve
from spacy_edu.models.settings import Settings
from spacy_edu.run.engine import Engine
from spacy_edu.run.job import Job
from spacy_edu.spacy_doc.conversion import annotated_doc
from spacy_edu.spacy_doc.inputs import gold_passages
from spacy_edu.spacy_doc.tokenising import with_tokens
from spacy_edu.training.crfs import corpus_lemmas, labelled_sentences


class CorpusSyntaxAnalyser:
    """Analyses gold documents with a model. `syntax_source` is the `parser` setting.

    `encoder` names an encoder to run in place of the model's.
    """

    def __init__(self, model: str, syntax_source: str = "auto", encoder: str | None = None) -> None:
        loaded = resolve(model).segmenter(load_encoder(encoder) if encoder else None)
        self._engine = Engine(Job(Settings(model, syntax_source)), loaded)
        self.segmenter = self._engine.model.segmenter

    def sentences(
        self, documents: Iterable[Document], *, as_in_training: bool = False
    ) -> tuple[list[list[LabelledSentence]], dict[str, str]]:
        """Give each document's labelled sentences, and a lemma table learnt from them.

        With `as_in_training`, the documents that the encoder was trained on get no evidence.
        """
        model, analyser = self._engine.model, self._engine.finder.analyser
        nlp = spacy.blank(model.language)
        docs = [annotated_doc(nlp.vocab, with_tokens(nlp, document)) for document in documents]
        corpus = gold_passages(docs, self._engine.job.settings)
        found = labelled_sentences(corpus, analyser, model.encoder if as_in_training else None)
        return found, corpus_lemmas(corpus, list(chain(*found)), model.rules.spelling)
