"""`spacy_edu.split`: from a text or a Document to plain chunks, with no Doc."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from .chunking.chunker import Chunker
from .data.chunk import Chunk
from .data.detecting import DETECTED
from .data.document import Document
from .errors import EduError, result_of
from .models.settings import Settings
from .run.language_source import LanguageSource
from .run.polyglot import AnyWorker, worker_for
from .run.worker import CHUNK_MODEL, Job, chunk_model


def split(
    text_or_document: str | Document,
    max_length: float,
    *,
    length: Callable[[str], float] = len,
    overlap: float = 0,
    join_sections: bool = True,
    context: bool = False,
    model: str | Path = CHUNK_MODEL,
    lang: str | None = None,
    layout: str | None = None,
) -> list[Chunk]:
    """Cut a text into chunks for retrieval. The model reads only blocks that are too long for one.

    text_or_document: a string, or a Document such as `read` gives.
    max_length: no chunk is longer, unless it is a single token.
    length: measures a string: in characters, words or a model's tokens, say.
    overlap: a chunk repeats as many of the blocks or EDUs before it as fit into this length.
    join_sections: let short sections share a chunk.
    context: give each chunk a `text_with_context`, and keep that within the limit.
    model: as for `load`. In a language other than English, "fast" means "multilingual".
    lang: the text's language. None is the Document's, or else the model's. "auto" finds it,
        and gives each chunk its `language`.
    layout: how blocks are found, as for `EduSegmenter`.
    """
    if not isinstance(text_or_document, str | Document):
        raise EduError(
            f"split takes one string or Document, got {type(text_or_document).__name__}. Call it "
            "for each of several. For a Doc, call spacy_edu.chunks."
        )
    given = text_or_document
    document = Document("", given) if isinstance(given, str) else given
    chunker = Chunker(max_length, length, overlap, join_sections, context)
    return next(split_each([document], chunker, str(model), lang or document.language, layout))


def split_each(
    documents: Iterable[Document],
    chunker: Chunker,
    model: str,
    lang: str | None,
    layout: str | None,
) -> Iterator[list[Chunk]]:
    """Yield each document's chunks. The long blocks of all the documents share the cores."""
    worker = shared_worker(model, lang, layout)
    requests = [replace(document, language=None) for document in documents]
    for request in requests:
        worker.watch(request.text)
    for result in map(result_of, worker.results(requests, chunker)):
        found = result.language if lang == DETECTED else None
        yield [chunk._replace(language=found) for chunk in result.chunks or []]


@lru_cache(maxsize=8)
def shared_worker(model: str, lang: str | None, layout: str | None) -> AnyWorker:
    """Give a worker that keeps its model between calls. Bad settings raise an error here."""
    language = LanguageSource(lang).of_job
    return worker_for(Job(Settings(chunk_model(model, language), layout=layout), language=language))
