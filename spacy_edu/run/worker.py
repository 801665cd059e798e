"""Runs the engine on lists of documents, in this process or in any other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version

from ..chunking.chunker import Chunker
from ..data.detecting import DETECTED
from ..data.document import Document
from ..data.languages import ANY_LANGUAGE, ENGLISH
from ..models.catalogue import MULTILINGUAL
from ..models.rst_runtime import RstRuntime
from ..models.runtime import SegmenterRuntime
from ..models.settings import RstSettings, Settings
from ..spacy_doc.blank import OffsetTokenizer, spacy_device
from ..storage.model_files import sha256
from .engine import Engine, LazyFinder
from .replies import Failure, Reply
from .watches import LanguageWatch

# The model that chunking uses unless another is named.
CHUNK_MODEL = "fast"


def chunk_model(name: str, language: str) -> str:
    """Name the model that chunks this language. "fast" reads only English."""
    is_foreign = language not in (ENGLISH, ANY_LANGUAGE, DETECTED)
    return MULTILINGUAL if name == CHUNK_MODEL and is_foreign else name


@dataclass(frozen=True)
class Job:
    """All that another process needs to know in order to build the same engine.

    settings: the segmenter's.
    nbest, with_syntax: as for `Engine`.
    language: the texts' language code, or "auto" if each has its own.
    rst: the discourse parser's settings, or None for no discourse trees.
    chunker: if given, the replies hold only chunks. Its repr must be the same in every process.
    """

    settings: Settings
    nbest: int | None = None
    with_syntax: bool = False
    language: str = ANY_LANGUAGE
    rst: RstSettings | None = None
    chunker: Chunker | None = None


class Worker:
    """Does a job on the documents that it is called with. Threads may share it.

    The segmenter's weights are read only when a document needs them.
    """

    def __init__(self, job: Job) -> None:
        self.job = job
        choice = job.settings.choice(job.language)
        self.model_language, method = choice.language_and_method()
        self.language = self.model_language if job.language == ANY_LANGUAGE else job.language
        self._rst = job.rst and RstRuntime(job.rst, self.language)
        self._rst_hash = self._rst and self._rst.model.sha256
        settings = job.settings
        if self._rst and not settings.guidelines and choice.has(self._rst.model.guidelines):
            # A parser expects the units of the treebank that it learnt from.
            settings = replace(settings, guidelines=self._rst.model.guidelines)
        self.runtime = SegmenterRuntime(settings, job.language, device=spacy_device())
        if self.model_language not in (self.language, ANY_LANGUAGE):
            self.runtime.load()  # raises the error for a model of another language
        self._layout = job.settings.layout or method.layout
        self.tokenise = OffsetTokenizer(self.language, method.splits_glued_words)
        self.watch = LanguageWatch(lambda: self.model_language)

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
        """Give a reply for each document."""
        return list(map(reply_for, self.results(requests, self.job.chunker)))

    def results(
        self, requests: Sequence[Document], chunker: Chunker | None
    ) -> list[Document | Exception]:
        """Give each document's result, or its error. A fault in the model is raised.

        With a `chunker`, only the blocks that are too long get segmented.
        """
        if chunker:
            lazy_finder = LazyFinder(self._layout, self.runtime.finder)
            engine = Engine(self.tokenise, chunker=chunker, lazy_finder=lazy_finder)
        else:
            engine = self.engine(segments=any(request.edus is None for request in requests))
        return list(engine(requests))

    @cached_property
    def identity(self) -> str:
        """A hash of the model's content, the job's settings and the package's version."""
        files = self.runtime.model_to_save().to_files().files
        hashes = {name: sha256(content) for name, content in files.items()}
        return sha256(ascii([self.job, hashes, self._rst_hash, version("spacy-edu")]).encode())


def reply_for(result: Document | Exception) -> Reply:
    """Strip a result down to what the process that asked for it lacks and needs."""
    if isinstance(result, Exception):
        return Failure.of(result)
    if result.chunks is not None:
        return Document("", "", chunks=result.chunks, language=result.language)
    return replace(result, text="")
