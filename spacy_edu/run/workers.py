"""Lets other processes do an engine's job: what they are sent, and how they answer."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from importlib.metadata import version

from ..data.detecting import DETECTED
from ..data.document import Document
from ..data.languages import ANY_LANGUAGE
from ..edu.syntax.sources import BeneparModel
from ..errors import EduError, outcome
from ..spacy_doc.conversion import original_doc
from ..spacy_doc.inputs import document_to_segment
from ..storage.model_files import sha256
from .engine import Engine
from .findings import Failure, Reply
from .job import Job
from .runners import Answer

_LOADING = threading.Lock()
# ISO 639's code for an undetermined language. It picks the models of every language but English.
_OTHER_LANGUAGE = "und"


def essentials(
    document: Document, language: str | None = None, *, keeps_edus: bool = False
) -> Document:
    """Give a document with only what its findings depend on.

    That is less to send, and a hash of it names the findings that an earlier run has stored.
    `language` is the document's, if a run mixes languages and the record names its own.
    """
    edus, doc = document.edus if keeps_edus else None, original_doc(document)
    if edus is None and doc is not None:
        # A Doc knows more than its Document: forced boundaries, and which sentence starts are open.
        return replace(document_to_segment(doc), trees=document.trees, language=language)
    return Document(
        "",
        document.text,
        edus,
        document.tokens,
        document.sentence_starts,
        trees=document.trees,
        rst_tree=document.rst_tree if keeps_edus else None,
        blocks=document.blocks,
        markup=document.markup,
        origins=document.origins,
        language=language,
    )


def answer(engine: Engine, documents: Sequence[Document]) -> list[Reply]:
    """Give each document's findings, or the cause of its failure."""
    return [
        Failure.of(found) if isinstance(found, Exception) else found
        for found in engine.findings(documents)
    ]


def portable(engine: Engine) -> Answer:
    """Give a function that does the engine's job in any process, which loads the models itself."""
    return partial(_answer_elsewhere, engine.job, identity_of(engine.job))


def identity_of(job: Job) -> str:
    """Give a hash of the job, of all the models that it may use, and of the package's version."""
    languages = (ANY_LANGUAGE, _OTHER_LANGUAGE) if job.language == DETECTED else (job.language,)
    engines = (Engine(replace(job, language=language)) for language in languages)
    chosen = (outcome(lambda engine: engine.choices, engine) for engine in engines)
    digests = [choice.digest() for found in chosen if isinstance(found, tuple) for choice in found]
    if job.connectives:
        digests.append(Engine(replace(job, language=languages[0])).connective_choice.digest())
    if benepar_name := job.settings.benepar_name:
        digests.append(BeneparModel.named(benepar_name).sha256)
    return sha256(ascii([job, digests, version("spacy-edu")]).encode())


def _answer_elsewhere(job: Job, identity: str, documents: Sequence[Document]) -> list[Reply]:
    with _LOADING:
        engine = _engine_here(job, identity)
    return answer(engine, documents)


@lru_cache(maxsize=2)
def _engine_here(job: Job, identity: str) -> Engine:
    """Make this process's engine, and check that it has the models of the process that asks."""
    engine = Engine(job).checked()
    if identity_of(job) != identity:
        raise EduError(
            "A worker has another model, or another version of spacy-edu, than this process. Give "
            "every machine the same ones."
        )
    return engine
