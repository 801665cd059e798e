"""A text splitter for LangChain."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from spacy.language import Language

from ..chunking.chunker import Chunker
from .splitting import Chunk, shared_pipeline, split

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise ImportError(
        'This needs LangChain. In a clone of spacy-edu: pip install ".[langchain]"'
    ) from error


class EduTextSplitter(TextSplitter):
    """Splits where `spacy_edu.chunks` does, and puts the headings above in a chunk's metadata.

    chunk_size, chunk_overlap, length_function: its max_length, overlap and length.
    nlp: a pipeline with a segmenter. None is `spacy_edu.load()`.
    Other arguments, such as add_start_index, are TextSplitter's.
    """

    def __init__(
        self,
        chunk_size: int = 1000,
        chunk_overlap: int = 0,
        length_function: Callable[[str], int] = len,
        *,
        nlp: Language | None = None,
        **arguments: Any,
    ) -> None:
        self._chunker = Chunker(chunk_size, length_function, chunk_overlap)
        super().__init__(chunk_size, chunk_overlap, length_function, **arguments)
        self._nlp = nlp

    def _chunks(self, text: str) -> Iterator[Chunk]:
        return split(self._nlp or shared_pipeline("default", None), text, self._chunker)

    def split_text(self, text: str) -> list[str]:
        return [chunk.text for chunk in self._chunks(text)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        documents = []
        for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True):
            for chunk in self._chunks(text):
                own = {"headings": chunk.headings} | deepcopy(metadata)
                if self._add_start_index:
                    own["start_index"] = chunk.start
                documents.append(Document(page_content=chunk.text, metadata=own))
        return documents
