"""Runs the engine on lists of documents, in this process or in any other."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from importlib.metadata import version

from ..data.document import Document
from ..data.languages import ANY_LANGUAGE
from ..engine import Engine
from ..errors import EduError
from ..models.rst_runtime import RstRuntime
from ..models.runtime import SegmenterRuntime
from ..models.settings import RstSettings, Settings
from ..spacy_doc.blank import OffsetTokenizer, spacy_device
from ..storage.model_files import sha256
from .replies import Failure, Reply
from .stream import Answer
from .watches import LanguageWatch

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Job:
    """All that another process needs to know in order to build the same engine.

    settings: the segmenter's.
    rst: the discourse parser's settings, or None for no trees.
    nbest, with_syntax: as for `Engine`.
    """

    settings: Settings
    nbest: int | None = None
    with_syntax: bool = False
    language: str = ANY_LANGUAGE
    rst: RstSettings | None = None


class Worker:
    """Does a job on the documents that it is called with. Threads may share it."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.runtime = SegmenterRuntime(job.settings, job.language, device=spacy_device())
        model = self.runtime.model
        self.language = model.language if job.language == ANY_LANGUAGE else job.language
        self._rst = job.rst and RstRuntime(job.rst, self.language)
        self._rst_hash = self._rst and self._rst.model.sha256
        self.tokenise = OffsetTokenizer(self.language, model.method.splits_glued_words)
        self.watch = LanguageWatch(lambda: model.language)

    def engine(self, *, segments: bool = True) -> Engine:
        """Give the job's engine, which keeps the EDUs of a document that has some.

        With `segments` false, the segmenter's networks are not built.
        """
        return Engine(
            self.tokenise,
            self.runtime.finder() if segments else None,
            self._rst.stage() if self._rst else None,
            keeps_edus=True,
            language=self.language,
            with_syntax=self.job.with_syntax,
            nbest=self.job.nbest,
        )

    def __call__(self, requests: Sequence[Document]) -> list[Reply]:
        """Give a reply for each document. A fault in the model is raised."""
        engine = self.engine(segments=any(request.edus is None for request in requests))
        return [
            Failure.of(result) if isinstance(result, Exception) else replace(result, text="")
            for result in engine(requests)
        ]

    @cached_property
    def identity(self) -> str:
        """A hash of the model's content, the job's settings and the package's version."""
        files = self.runtime.model_to_save().to_files().files
        hashes = {name: sha256(content) for name, content in files.items()}
        return sha256(ascii([self.job, hashes, self._rst_hash, version("spacy-edu")]).encode())

    def portable(self) -> Answer:
        """Give a function that does this job in another process, and loads the model there."""
        return partial(_answer_elsewhere, self.job, self.identity)


def _answer_elsewhere(job: Job, identity: str, requests: Sequence[Document]) -> list[Reply]:
    with _LOADING:
        worker = _worker_for(job, identity)
    return worker(requests)


@lru_cache(maxsize=2)
def _worker_for(job: Job, identity: str) -> Worker:
    worker = Worker(job)
    if worker.identity != identity:
        raise EduError(
            f"A worker has another {job.settings.model!r} model, or another version of spacy-edu, "
            "than this process. Give every machine the same ones."
        )
    return worker
