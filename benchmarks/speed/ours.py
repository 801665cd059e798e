"""Measurements of our models. Each function runs in a new process, by way of measure.py."""

import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unittest.mock import patch

import psutil
from spacy.tokens import Doc

from spacy_edu import Document
from spacy_edu.encoding.threads import in_threads
from spacy_edu.evaluation.report import Report
from spacy_edu.spacy_doc.conversion import document_of

from ..timing import seconds
from .systems import Figures, System, pipeline, segmenter

ROUNDS = 3


def sentences_of(document: Document) -> list[list[tuple[int, int]]]:
    """Group the offsets of a document's tokens by sentence."""
    starts, sentences = set(document.sentence_starts or ()), []
    for token in document.tokens_or_words():
        if not sentences or token[0] in starts:
            sentences.append([])
        sentences[-1].append(token)
    return sentences


def raw_text_f1(gold: Sequence[Document], predicted: Iterable[Document]) -> float:
    report = Report()
    for pair in zip(gold, predicted, strict=True):
        report.add_raw_text(*pair)
    return 100 * report.scores()["edu_raw_f"]


def model(documents: Sequence[Document], name: str) -> System:
    """Give a shipped model, whose figure is its raw-text F1."""
    system, docs = segmenter(documents, name), list[Doc]()
    return System(
        lambda turn: docs.extend(system.run(turn)),
        lambda: {"f1": raw_text_f1(documents, map(document_of, docs))},
    )


def in_float32(documents: Sequence[Document], name: str) -> Figures:
    """Measure a model's F1 with its encoder on torch in float32, to show what int8 costs."""
    nlp = pipeline(name)
    component = nlp.get_pipe("edu_segmenter")
    stored = component._engine.model
    component._use(replace(stored, method=replace(stored.method, backend="torch")).to_files())
    return {"f1": raw_text_f1(documents, (document_of(nlp(d.text)) for d in documents))}


def encoder_alone(documents: Sequence[Document]) -> System:
    """Give the encoder alone, on the windows that the pipeline reads, overlaps included."""
    nlp, windows = pipeline(), {}
    reader = nlp.get_pipe("edu_segmenter")._engine.finder.analyser.reader
    for document in documents:
        with patch.object(reader, "read", wraps=reader.read) as read:
            nlp(document.text)
        windows[document.text] = [call.args[0] for call in read.call_args_list]

    def run(turn: Sequence[Document]) -> None:
        groups = [windows[document.text] for document in turn]
        list(in_threads(lambda window: len(reader.read(window)), groups, len))

    return System(run)


def short_texts(documents: Sequence[Document]) -> System:
    """Give the default model, with each sentence as a text."""
    nlp = pipeline()
    texts = {d.text: [d.text[s[0][0] : s[-1][1]] for s in sentences_of(d)] for d in documents}
    return System(lambda turn: list(nlp.pipe(text for d in turn for text in texts[d.text])))


def stream(documents: Sequence[Document]) -> Figures:
    """Measure time and memory over ten copies of the corpus.

    Each copy spells its long words differently, so that the vocabulary keeps growing.
    """
    nlp = pipeline()
    times, megabytes = [], []
    for letter in "abcdefghij":
        texts = [re.sub(r"(?<=\w{8})\w\b", letter, document.text) for document in documents]
        times.append(seconds(lambda texts=texts: sum(map(len, nlp.pipe(texts)))))
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    return {"ratio": sum(times) / statistics.mean(times[:ROUNDS]), "memory after each": megabytes}


def one_document(documents: Sequence[Document]) -> Figures:
    """Compare the time for the longest text that spaCy allows with that for a tenth of it."""
    nlp = pipeline()
    text = ("\n\n".join(document.text for document in documents) * 10)[: nlp.max_length]
    tenth = len(text) // 10
    parts = [text[i * tenth : (i + 1) * tenth] for i in range(ROUNDS)]
    short = statistics.mean(seconds(lambda part=part: nlp(part)) for part in parts)
    return {"characters": len(text), "ratio": seconds(lambda: nlp(text)) / short}
