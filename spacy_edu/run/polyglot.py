"""Runs a job on documents of many languages, each with the models for its language."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import repeat

from ..chunking.chunker import Chunker
from ..data.detecting import DETECTED, detected_language
from ..data.document import Document
from ..data.languages import ANY_LANGUAGE, ENGLISH
from ..errors import outcome, warn
from ..models.catalogue import MULTILINGUAL, SHIPPED_ENCODERS
from ..models.rst_model import ENGLISH_PARSERS
from ..spacy_doc.blank import has_tokenizer, language_code
from ..storage.model_files import sha256
from .replies import Reply
from .worker import Job, Worker, reply_for


class PolyglotWorker:
    """Does a job whose language is "auto", with a `Worker` for each language that it meets.

    A request's `language` is used if it has one, and is otherwise found from its text. All the
    languages that use the multilingual model share one loaded encoder.
    """

    model_language = ANY_LANGUAGE

    def __init__(self, job: Job) -> None:
        self.job = job
        self._workers: dict[str, Worker | Exception] = {}
        self._lock = threading.Lock()
        self._of_own_language = Worker(self._job_for(ANY_LANGUAGE))  # bad settings should fail now

    def __call__(self, requests: Sequence[Document]) -> list[Reply]:
        """Give a reply for each document."""
        return list(map(reply_for, self.results(requests, self.job.chunker)))

    def results(
        self, requests: Sequence[Document], chunker: Chunker | None
    ) -> list[Document | Exception]:
        """Give each document's result with its language, or its error, as `Worker` does."""
        languages = [language_code(r.language or detected_language(r.text)) for r in requests]
        by_language: dict[str, Iterator[Document | Exception]] = {}
        for language in dict.fromkeys(languages):
            group = [r for r, its in zip(requests, languages, strict=True) if its == language]
            worker = self._worker_for(language)
            if isinstance(worker, Exception):
                by_language[language] = repeat(worker)
            else:
                by_language[language] = iter(worker.results(group, chunker))
        return [_with_language(language, next(by_language[language])) for language in languages]

    def watch(self, text: str) -> None:
        """Do nothing, as no text goes to a model for another language."""

    @cached_property
    def identity(self) -> str:
        """A hash of the job and of all the models that it may use."""
        workers = self._of_own_language, outcome(Worker, self._job_for(ANY_LANGUAGE, foreign=True))
        hashes = [worker.identity for worker in workers if isinstance(worker, Worker)]
        return sha256(ascii([self.job, hashes]).encode())

    def _worker_for(self, language: str) -> Worker | Exception:
        with self._lock:
            if language not in self._workers:
                job = self._job_for(language, foreign=language != ENGLISH)
                self._workers[language] = outcome(_new_worker, job)
            return self._workers[language]

    def _job_for(self, language: str, *, foreign: bool = False) -> Job:
        """Give the job for one language. If `foreign`, multilingual models replace English ones."""
        settings, rst = self.job.settings, self.job.rst
        if settings.model in SHIPPED_ENCODERS and (foreign or settings.guidelines):
            settings = replace(settings, model=MULTILINGUAL)
        if rst and rst.model in ENGLISH_PARSERS and (foreign or rst.guidelines):
            rst = replace(rst, model=MULTILINGUAL)
        return replace(self.job, settings=settings, rst=rst, language=language)


def _new_worker(job: Job) -> Worker:
    """Make a worker. One stray language should not stop a run for want of its tokenizer."""
    if job.settings.model != MULTILINGUAL or has_tokenizer(job.language):
        return Worker(job)
    warn(
        f"spaCy has no tokenizer for the language {job.language!r} here, so its texts are cut into "
        "words by general rules. docs/languages.md lists the packages that some languages need."
    )
    return Worker(replace(job, language=ANY_LANGUAGE))


def _with_language(language: str, found: Document | Exception) -> Document | Exception:
    return found if isinstance(found, Exception) else replace(found, language=language)


AnyWorker = Worker | PolyglotWorker


def worker_for(job: Job) -> AnyWorker:
    """Make the worker that a job needs."""
    return PolyglotWorker(job) if job.language == DETECTED else Worker(job)
