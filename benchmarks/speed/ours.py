"""Measurements of our models. Each function runs in a new process, and returns its figures."""

import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any
from unittest.mock import patch

import psutil
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_edu import Document
from spacy_edu.encoding.threads import in_threads
from spacy_edu.evaluation.report import Report
from spacy_edu.spacy_doc.conversion import document_of

from ..timing import seconds, word_count

Figures = dict[str, Any]
SHORT_TEXTS = 5000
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


def _pipeline(model: str = "default") -> tuple[Language, Any]:
    nlp = spacy.blank("en")
    runtime = nlp.add_pipe("edu_segmenter", config={"model": model})._runtime
    nlp("The first call loads the encoder.")
    return nlp, runtime


def model(documents: Sequence[Document], name: str) -> Figures:
    """Measure a shipped model's speed and raw-text F1."""
    nlp, _ = _pipeline(name)
    docs: list[Doc] = []
    elapsed = seconds(lambda: docs.extend(nlp.pipe(document.text for document in documents)))
    return {
        "speed": word_count(documents) / elapsed,
        "f1": raw_text_f1(documents, map(document_of, docs)),
    }


def with_trees(documents: Sequence[Document]) -> Figures:
    """Measure the speed of the default segmenter followed by the discourse parser."""
    nlp, _ = _pipeline()
    nlp.add_pipe("rst_parser")(nlp("The first call loads the parser."))
    elapsed = seconds(lambda: list(nlp.pipe(document.text for document in documents)))
    return {"speed": word_count(documents) / elapsed}


def in_float32(documents: Sequence[Document], name: str) -> Figures:
    """Measure a model's F1 with its encoder on torch in float32, to show what int8 costs."""
    nlp, runtime = _pipeline(name)
    runtime.use(replace(runtime.model, method=replace(runtime.model.method, backend="torch")))
    return {"f1": raw_text_f1(documents, (document_of(nlp(d.text)) for d in documents))}


def encoder_alone(documents: Sequence[Document]) -> Figures:
    """Time the encoder alone on the windows that the pipeline reads, overlaps included."""
    nlp, runtime = _pipeline()
    reader = runtime.finder().analyser.reader
    with patch.object(reader, "read", wraps=reader.read) as read:
        for document in documents:
            nlp(document.text)
    windows = [call.args[0] for call in read.call_args_list]
    elapsed = seconds(
        lambda: list(in_threads(lambda window: len(reader.read(window)), [windows], len))
    )
    return {"speed": word_count(documents) / elapsed}


def short_texts(documents: Sequence[Document]) -> Figures:
    """Measure the speed on texts of one sentence each."""
    nlp, _ = _pipeline()
    sentences = [(d.text[s[0][0] : s[-1][1]], len(s)) for d in documents for s in sentences_of(d)]
    count = min(SHORT_TEXTS, 10 * len(sentences))
    texts, lengths = zip(*islice(cycle(sentences), count), strict=True)
    return {"texts": count, "speed": sum(lengths) / seconds(lambda: list(nlp.pipe(texts)))}


def stream(documents: Sequence[Document]) -> Figures:
    """Measure time and memory over ten copies of the corpus.

    Each copy spells its long words differently, so that the vocabulary keeps growing.
    """
    nlp, _ = _pipeline()
    times, megabytes = [], []
    for letter in "abcdefghij":
        texts = [re.sub(r"(?<=\w{8})\w\b", letter, document.text) for document in documents]
        times.append(seconds(lambda texts=texts: sum(map(len, nlp.pipe(texts)))))
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    return {"ratio": sum(times) / statistics.mean(times[:ROUNDS]), "memory after each": megabytes}


def one_document(documents: Sequence[Document]) -> Figures:
    """Compare the time for the longest text that spaCy allows with that for a tenth of it."""
    nlp, _ = _pipeline()
    text = ("\n\n".join(document.text for document in documents) * 10)[: nlp.max_length]
    tenth = len(text) // 10
    parts = [text[i * tenth : (i + 1) * tenth] for i in range(ROUNDS)]
    short = statistics.mean(seconds(lambda part=part: nlp(part)) for part in parts)
    return {"characters": len(text), "ratio": seconds(lambda: nlp(text)) / short}
