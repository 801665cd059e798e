"""Segmenting plain documents, in this process or any other. Replies are plain data."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from importlib.metadata import version
from itertools import pairwise, starmap
from typing import Any

from spacy.language import Language

from ..batch.stream import Reply
from ..data.document import Document, trimmed
from ..data.languages import ANY_LANGUAGE
from ..data.passage import Passage
from ..engine import Analysis
from ..errors import EduError, outcome, result_of
from ..spacy_doc.tokenising import with_tokens
from ..storage.model_files import sha256
from .foreign import LanguageWatch
from .loading import blank_pipeline
from .requests import Request, segmentation_of
from .rst_runtime import RstRuntime, RstSettings
from .runtime import Runtime
from .settings import Settings

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Job:
    settings: Settings
    nbest: int | None = None
    with_trees: bool = False
    language: str = ANY_LANGUAGE
    rst: RstSettings | None = None


class Worker:
    """Answers requests with the engine. Threads may share it."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._runtime = Runtime(job.settings, job.language)
        self._rst = job.rst and RstRuntime(job.rst, self._language)
        self._rst_hash = self._rst and self._rst.model.sha256
        self.watch = LanguageWatch(self._runtime.model)
        self._of_thread = threading.local()
        if job.language != ANY_LANGUAGE:
            self._nlp()  # a language that spaCy lacks is no fault of a record

    @cached_property
    def identity(self) -> str:
        """A hash of the model's content, the job's settings and the package's version."""
        files = self._runtime.model_to_save().to_files().files
        hashes = {name: sha256(content) for name, content in files.items()}
        return sha256(ascii([self.job, hashes, self._rst_hash, version("spacy-edu")]).encode())

    def portable(self) -> Callable[[Sequence[Request]], list[Reply]]:
        """The same function for another process, which loads the model on its first call."""
        return partial(_answer_elsewhere, self.job, self.identity)

    def __call__(self, requests: Sequence[Request]) -> list[Reply]:
        segmented = iter(self._segmented([own for own in requests if own.edus is None]))
        replies = [next(segmented) if own.edus is None else {} for own in requests]
        if not self._rst:
            return replies
        self._rst.load()
        parsed = map(partial(outcome, self._parsed), zip(requests, replies, strict=True))
        with self._nlp().memory_zone():
            return [_fault(own) if isinstance(own, Exception) else own for own in parsed]

    def _parsed(self, pair: tuple[Request, Reply]) -> Reply:
        (text, tokens, sentence_starts, *_, edus), reply = pair
        if "error" in reply or not self._rst:
            return reply
        given = Document("", text, edus, tokens, sentence_starts)
        tree = self._rst.parsed(
            self._nlp(), segmentation_of(text, reply) if reply else given
        ).rst_tree
        return {**reply, "rst_tree": [tuple(node) for node in tree.nodes] if tree else []}

    def _segmented(self, requests: Sequence[Request]) -> list[Reply]:
        if not requests:
            return []
        engine = self._runtime.engine()  # a fault in the model is no fault of a record
        # Otherwise the vocabulary grows with the corpus. No error may pass through the zone,
        # which that leaves broken in spaCy 3.8.2.
        with self._nlp().memory_zone():
            passages = [outcome(self._passage, request) for request in requests]
        return [
            _fault(found) if isinstance(found, Exception) else self._reply(result_of(own), found)
            for own, found in zip(passages, engine(passages), strict=True)
        ]

    @property
    def _language(self) -> str:
        asked = self.job.language
        return self._runtime.model.language if asked == ANY_LANGUAGE else asked

    def _nlp(self) -> Language:
        """A tokenizer for each thread, as a memory zone frees the words of all its users."""
        if not hasattr(self._of_thread, "nlp"):
            model = self._runtime.model
            self._of_thread.nlp = blank_pipeline(self._language, model.method.splits_glued_words)
        return self._of_thread.nlp

    def _passage(self, request: Request) -> Passage:
        document = Document("", request.text, None, request.tokens, request.sentence_starts)
        passage = request.passage or Passage.of(with_tokens(self._nlp(), document))
        return passage.with_trees(request.trees) if self.job.settings.parser == "doc" else passage

    def _reply(self, passage: Passage, analysis: Analysis) -> Reply:
        tokens = [trimmed(passage.text[start:end], start) for start, end in passage.words]

        def offsets(edges: Iterable[int]) -> list[tuple[int, int]]:
            return [(tokens[first][0], tokens[end - 1][1]) for first, end in pairwise(edges)]

        def candidate(edges: list[int], probability: float) -> dict[str, Any]:
            edus = [
                {"start_char": start, "end_char": end, "text": passage.text[start:end]}
                for start, end in offsets(edges)
            ]
            return {"probability": float(f"{probability:.4g}"), "edus": edus}

        scores, sentences, job = analysis.edu_starts, analysis.sentences, self.job
        edus = zip(offsets([*scores, len(tokens)]), scores.values(), strict=True)
        nbest = None
        if job.nbest:
            engine = self._runtime.engine()
            nbest = [list(starmap(candidate, engine.nbest(s, job.nbest))) for s in sentences]
        return {
            "edus": [(*edu, score) for edu, score in edus],
            "tokens": tokens,
            "sentence_starts": [tokens[word][0] for word in analysis.sentence_starts],
            "trees": analysis.trees() if job.with_trees else None,
            "blocks": [(tokens[word][0], *rest) for word, *rest in analysis.blocks],
            "nbest": nbest,
            "language": self._language,
        }


def _fault(error: Exception) -> Reply:
    return {"error": str(error) if isinstance(error, EduError) else repr(error)}


def _answer_elsewhere(job: Job, identity: str, requests: Sequence[Request]) -> list[Reply]:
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
