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
from .models.resolve import Task
from .models.settings import Settings
from .run.engine import Engine
from .run.job import Job
from .run.language_source import LanguageSource


def split(
    text_or_document: str | Document,
    max_length: float,
    *,
    length: Callable[[str], float] = len,
    overlap: float = 0,
    join_sections: bool = True,
    context: bool = False,
    model: str | Path | None = None,
    lang: str | None = None,
    layout: str | None = None,
    commercial_only: bool = False,
) -> list[Chunk]:
    """Cut a text into chunks for retrieval. The model reads only blocks that are too long for one.

    text_or_document: a string, or a Document such as `read` gives.
    max_length: no chunk is longer.
    length: measures a string: in characters, words or a model's tokens, say.
    overlap: a chunk repeats as many of the blocks or EDUs before it as fit into this length.
    join_sections: let short sections share a chunk.
    context: give each chunk a `text_with_context`, and keep that within the limit.
    model: as for `load`. None lets the language pick: "fast" for English, and else "multilingual".
    lang: the text's language. None is the Document's, or else the model's. "auto" finds it,
        and gives each chunk its `language`.
    layout: how blocks are found, as for `EduSegmenter`.
    commercial_only: refuse a model that is not for commercial use.
    """
    if not isinstance(text_or_document, str | Document):
        raise EduError(
            f"split takes one string or Document, got {type(text_or_document).__name__}. Call it "
            "for each of several. For a Doc, call spacy_edu.chunks."
        )
    given = text_or_document
    document = Document("", given) if isinstance(given, str) else given
    chunker = Chunker(max_length, length, overlap, join_sections, context)
    engine = chunking_engine(model, lang or document.language, layout, commercial_only)
    return next(split_each([document], chunker, engine))


def split_each(
    documents: Iterable[Document], chunker: Chunker, engine: Engine
) -> Iterator[list[Chunk]]:
    """Yield each document's chunks. The long blocks of all the documents share the cores."""
    texts = [replace(document, language=None) for document in documents]
    for document in texts:
        engine.watch(document.text)
    for found in map(result_of, list(engine.findings(texts, chunker))):
        language = found.language if engine.job.language == DETECTED else None
        yield [chunk._replace(language=language) for chunk in found.chunks or []]


@lru_cache(maxsize=8)
def chunking_engine(
    model: str | Path | None, lang: str | None, layout: str | None, commercial_only: bool
) -> Engine:
    """Give an engine that keeps its model between calls. Bad settings raise an error here."""
    name = None if model is None else str(model)
    settings = Settings(name, layout=layout, commercial_only=commercial_only)
    return Engine(Job(settings, LanguageSource(lang).of_job, Task.CHUNK)).checked()
