"""What every process does with a shard. Requests and replies are plain data."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.metadata import version
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..document import Document, Edu
from ..errors import EduError
from ..formats.fields import beside
from ..pipeline.component import EduSegmenter
from ..pipeline.conversion import document_of, original_doc
from ..pipeline.nbest import nbest_records
from ..pipeline.running import doc_to_segment, with_segmentation
from ..pipeline.runtime import ANY_LANGUAGE, Runtime
from ..pipeline.settings import Settings
from ..store import sha256

Message = dict[str, Any]
_SHARED_FIELDS = ("text", "tokens", "sentence_starts", "trees")
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Job:
    settings: Settings
    nbest: int | None = None
    with_trees: bool = False


def request_for(document: Document) -> Message:
    """Only what the result depends on, so that it can also name a shard."""
    doc = original_doc(document)
    return {name: getattr(document, name) for name in _SHARED_FIELDS} | {"doc": _packed(doc)}


def answered(document: Document, reply: Message) -> Document:
    if "error" in reply:
        raise EduError(f"{document.place or document.name or 'A document'}: {reply['error']}")
    result = Document(
        document.name,
        document.text,
        [Edu(*edu) for edu in reply["edus"]],
        [(start, end) for start, end in reply["tokens"]],
        reply["sentence_starts"],
        trees=reply["trees"],
        originals=_unpacked(reply["doc"]),
    )
    document = with_segmentation(document, result)
    if reply["nbest"] is not None:
        document.fields = beside(document.fields, ["nbest"]) | {"nbest": reply["nbest"]}
    return document


class Worker:
    """Holds the model, which threads may share."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._runtime = Runtime(job.settings, ANY_LANGUAGE)
        self._runtime.load()
        self._segmenter = EduSegmenter("edu_segmenter", self._runtime)
        self._of_thread = threading.local()

    @cached_property
    def identity(self) -> str:
        """Changes with the model's content, the job's settings and the package's version."""
        files = self._runtime.model_to_save().to_files()
        hashes = {name: sha256(content) for name, content in files.items()}
        return sha256(ascii([self.job, hashes, version("spacy-edu")]).encode())

    def __call__(self, requests: Sequence[Message]) -> list[Message]:
        self._runtime.analyser()  # a fault in the model is no fault of a record
        # Otherwise the vocabulary grows with the corpus.
        with self._nlp().memory_zone():
            try:  # inside the zone, which an error leaves broken in spaCy 3.8.2
                return self._segment(requests)
            except Exception as error:
                cause = str(error) if isinstance(error, EduError) else repr(error)
        if len(requests) > 1:
            return [reply for request in requests for reply in self([request])]
        return [{"error": cause}]

    def _nlp(self) -> Language:
        """One for each thread, as a memory zone frees the words of all its users."""
        if not hasattr(self._of_thread, "nlp"):
            self._of_thread.nlp = spacy.blank(self._runtime.model.language)
        return self._of_thread.nlp

    def _segment(self, requests: Sequence[Message]) -> list[Message]:
        docs = [doc_to_segment(self._nlp(), _requested(request)) for request in requests]
        self._segmenter.set_annotations(docs, self._segmenter.predict(docs))
        return [self._reply(doc, request) for doc, request in zip(docs, requests, strict=True)]

    def _reply(self, doc: Doc, request: Message) -> Message:
        result, job = document_of(doc), self.job
        return {
            "edus": [tuple(edu) for edu in result.require_edus()],
            "tokens": result.tokens,
            "sentence_starts": result.sentence_starts,
            "trees": self._segmenter.parse(doc) if job.with_trees else None,
            "nbest": nbest_records(self._runtime, doc, job.nbest) if job.nbest else None,
            "doc": _packed(doc) if request["doc"] else None,
        }


class Task:
    """A shard for another process, which loads the model for its first one.

    It is opaque to Dask, which would search plain arguments for the keys of other tasks.
    """

    def __init__(self, job: Job, identity: str, requests: Sequence[Message]) -> None:
        self._job, self._identity, self._requests = job, identity, requests

    def __call__(self) -> list[Message]:
        with _LOADING:
            worker = _worker_for(self._job, self._identity)
        return worker(self._requests)


@lru_cache(maxsize=2)
def _worker_for(job: Job, identity: str) -> Worker:
    worker = Worker(job)
    if worker.identity != identity:
        raise EduError(
            f"A worker has another {job.settings.model!r} model, or another version of spacy-edu, "
            "than this process. Give every machine the same ones."
        )
    return worker


def _requested(request: Message) -> Document:
    shared = {name: request[name] for name in _SHARED_FIELDS}
    return Document("", **shared, originals=_unpacked(request["doc"]))


def _packed(doc: Doc | None) -> bytes | None:
    """Unlike `Doc.to_bytes`, a DocBin gives the same bytes in every process."""
    return None if doc is None else DocBin(docs=[doc], store_user_data=True).to_bytes()


def _unpacked(data: bytes | None) -> dict[str, Doc]:
    if data is None:
        return {}
    return {"spacy": next(DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab()))}
