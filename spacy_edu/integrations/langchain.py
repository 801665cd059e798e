"""A text splitter and a document loader for LangChain."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..api import read
from ..chunking.chunker import Chunker
from ..chunking.excerpts import text_to_embed
from ..data import document as plain
from ..data.chunk import Chunk
from ..data.pickling import is_versioned, versioned, without_version
from ..data.spelling import without_lone_surrogates
from ..errors import EduError
from ..pipeline.model_pipe import require_commercial_components
from ..run.runners import shards_of
from ..spacy_doc.chunks import doc_chunks
from ..spacy_doc.conversion import unannotated_doc
from ..splitting import chunking_engine, split_each
from .metadata import START_INDEX, Parent, file_metadata, place_metadata

try:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise ImportError(
        'This needs LangChain. In a clone of spacy-edu: pip install ".[langchain]"'
    ) from error

_WORD_OR_MARK = re.compile(r"\w+|\S")


class EduTextSplitter(TextSplitter):
    """Splits as `spacy_edu.split` does, and puts a chunk's headings in its metadata.

    chunk_size, chunk_overlap, length_function: the max_length, overlap and length of `split`.
    join_sections, model, lang, layout, commercial_only: as for `split`.
    context: make each chunk's `text_with_context` its content.
    nlp: a pipeline with a segmenter, to run on each whole text in place of `model`.
    Other arguments, such as add_start_index, are TextSplitter's.
    """

    def __init__(
        self,
        chunk_size: int = 1000,
        chunk_overlap: int = 0,
        length_function: Callable[[str], int] = len,
        *,
        join_sections: bool = True,
        context: bool = False,
        model: str | Path | None = None,
        lang: str | None = None,
        layout: str | None = None,
        commercial_only: bool = False,
        nlp: Language | None = None,
        **arguments: Any,
    ) -> None:
        self._chunker = Chunker(chunk_size, length_function, chunk_overlap, join_sections, context)
        super().__init__(chunk_size, chunk_overlap, length_function, **arguments)
        self._nlp, self._model_settings = nlp, (model, lang, layout, commercial_only)
        if nlp is None:
            chunking_engine(*self._model_settings)  # a bad setting should fail now
        elif (model, lang, layout) != (None, None, None):
            raise EduError("nlp has its own model, lang and layout. Pass either nlp or those.")
        elif commercial_only:
            require_commercial_components(nlp)

    def __getstate__(self) -> dict[str, Any]:
        return versioned(vars(self) | {"_chunker": vars(self._chunker)})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(without_version(state))
        if is_versioned(state):
            self._chunker = Chunker(**state["_chunker"])
        else:  # "fast" let the language pick, as None does now
            model, lang, layout = state.get("_model_settings", ("fast", None, None))
            self._model_settings = None if model == "fast" else model, lang, layout, False

    def split_text(self, text: str) -> list[str]:
        """Give the texts of one text's chunks."""
        (chunks,) = self._chunks_of([Parent.of(text, {})])
        return list(map(text_to_embed, chunks))

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Make a Document of each chunk, with its text's metadata and its headings."""
        pairs = zip(texts, metadatas or [{}] * len(texts), strict=True)
        parents, documents = [Parent.of(*pair) for pair in pairs], []
        for parent, chunks in zip(parents, self._chunks_of(parents), strict=True):
            for chunk in chunks:
                metadata = deepcopy(dict(parent.metadata)) | parent.metadata_for(chunk)
                if self._add_start_index:
                    metadata[START_INDEX] = parent.offset + chunk.start_char
                documents.append(Document(page_content=text_to_embed(chunk), metadata=metadata))
        return documents

    def _chunks_of(self, parents: Sequence[Parent]) -> Iterator[list[Chunk]]:
        """Yield each text's chunks. Texts are taken in batches, which share the cores."""
        for headings, group in groupby(parents, key=lambda parent: parent.headings):
            chunker = replace(self._chunker, parent_headings=headings)
            for batch in shards_of((parent.text for parent in group), len):
                if self._nlp is None:
                    documents = (plain.Document("", text) for text in batch)
                    yield from split_each(
                        documents, chunker, chunking_engine(*self._model_settings)
                    )
                else:
                    yield from (_pipeline_chunks(self._nlp, text, chunker) for text in batch)


class EduLoader(BaseLoader):
    """Reads files into chunks, each with its headings, its page and its file's fields.

    path: a file, a folder or a wildcard.
    chunk_size, chunk_overlap, length_function: the max_length, overlap and length of `split`.
    join_sections, model, lang, layout, commercial_only: as for `split`.
    context: make each chunk's `text_with_context` its content.
    format, column, encoding: as for `spacy_edu.read`.
    """

    def __init__(
        self,
        path: str | Path,
        chunk_size: int = 1000,
        chunk_overlap: int = 0,
        length_function: Callable[[str], int] = len,
        *,
        join_sections: bool = True,
        context: bool = False,
        model: str | Path | None = None,
        lang: str | None = None,
        layout: str | None = None,
        commercial_only: bool = False,
        format: str | None = None,
        column: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self._path = path
        self._reading = {"format": format, "column": column, "encoding": encoding}
        self._chunker = Chunker(chunk_size, length_function, chunk_overlap, join_sections, context)
        self._model_settings = model, lang, layout, commercial_only
        chunking_engine(*self._model_settings)  # a bad setting should fail now

    def __getstate__(self) -> dict[str, Any]:
        return versioned(vars(self) | {"_chunker": vars(self._chunker)})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(without_version(state), _chunker=Chunker(**state["_chunker"]))

    def lazy_load(self) -> Iterator[Document]:
        """Yield a Document for each chunk. An unreadable file in a folder gets a warning."""
        model, lang, layout, commercial_only = self._model_settings
        documents = read(self._path, **self._reading)
        for language, group in groupby(documents, key=lambda document: lang or document.language):
            engine = chunking_engine(model, language, layout, commercial_only)
            for batch in shards_of(group, lambda document: len(document.text)):
                found = split_each(batch, self._chunker, engine)
                for document, chunks in zip(batch, found, strict=True):
                    parent = Parent.of(document.text, file_metadata(document))
                    for chunk in chunks:
                        metadata = deepcopy(dict(parent.metadata)) | parent.metadata_for(chunk)
                        metadata |= place_metadata(document, chunk)
                        yield Document(page_content=text_to_embed(chunk), metadata=metadata)


def _pipeline_chunks(nlp: Language, text: str, chunker: Chunker) -> list[Chunk]:
    """Run the whole pipeline on a text, and cut it. Offsets count the text as it was given."""
    storable = without_lone_surrogates(text)
    doc = nlp.make_doc(storable)
    if doc.text != storable:
        doc = unannotated_doc(nlp.vocab, plain.Document("", text, tokens=_tokens_in(storable, doc)))
    doc = nlp(doc)
    if doc.text != storable:
        raise EduError(
            "A component of the pipeline changed the text, so chunks would not be parts of it. "
            "Change the text before you split it, and remove that component."
        )
    return doc_chunks(doc, chunker, text)


def _tokens_in(text: str, doc: Doc) -> list[tuple[int, int]]:
    """Give the offsets of a Doc's words in the text that it was made of.

    If the tokenizer changed more than whitespace, its words are of no use. The text is then
    divided at whitespace and punctuation.
    """
    words = [word for token in doc for word in token.text.split()]
    if "".join(words) != "".join(text.split()):
        return [found.span() for found in _WORD_OR_MARK.finditer(text)]
    visible = [offset for offset, character in enumerate(text) if not character.isspace()]
    edges = pairwise(accumulate(map(len, words), initial=0))
    return [(visible[first], visible[end - 1] + 1) for first, end in edges]
