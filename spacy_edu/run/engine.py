"""The one flow from Document to Document: tokens, blocks, EDUs, a discourse tree and chunks.

The spaCy components, the commands and the batch workers each build an Engine and call it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import tee
from typing import Any, NamedTuple

from ..chunking.chunker import Chunker
from ..chunking.long_blocks import LongBlocks
from ..data.document import Document, Tokenise
from ..data.fields import without_clashes
from ..edu.analysis import Analysis
from ..edu.stage import EduFinder
from ..errors import outcome, result_of
from ..layout.structure import with_structure
from ..rst.stage import RstStage


class LazyFinder(NamedTuple):
    """An EduFinder that is built only when a text needs it.

    layout: the name of the finder's layout.
    load: gives the finder.
    """

    layout: str
    load: Callable[[], EduFinder]


@dataclass(frozen=True)
class Engine:
    """Takes documents through the stages that it has. Threads may share it.

    tokenise: makes the tokens of a document that has none.
    finder: finds the EDUs. Without it, the documents must have theirs.
    rst: builds a discourse tree over the EDUs.
    chunker: cuts the text into chunks.
    lazy_finder: takes the place of `finder` where only chunks are wanted. Only the blocks that
        are too long for a chunk then get tokens and EDUs.
    keeps_edus: `finder` skips a document whose `edus` is not None.
    language: the language code to record on the documents that are segmented, or that have none.
    with_syntax: put each sentence's constituency tree in `document.trees`.
    nbest: put this many of each sentence's likeliest segmentations in `document.fields`.
    """

    tokenise: Tokenise | None = None
    finder: EduFinder | None = None
    rst: RstStage | None = None
    chunker: Chunker | None = None
    lazy_finder: LazyFinder | None = None
    keeps_edus: bool = False
    language: str | None = None
    with_syntax: bool = False
    nbest: int | None = None

    def __call__(self, documents: Iterable[Document | Exception]) -> Iterator[Document | Exception]:
        """Yield each document's result, or its error. One bad text costs the others nothing.

        An error that comes in is passed on.
        """
        return map(partial(outcome, self._after_segmenting), self._segmented(documents))

    def run(self, document: Document) -> Document:
        """Give one document's result. Its error is raised."""
        (result,) = self([document])
        return result_of(result)

    def with_tokens(self, given: Document | Exception) -> Document:
        """Give the document with tokens. Any that it has already are kept."""
        document = result_of(given)
        if document.tokens is not None or self.tokenise is None:
            return document
        return replace(document, tokens=self.tokenise(document.text))

    def _segmented(
        self, documents: Iterable[Document | Exception]
    ) -> Iterator[Document | Exception]:
        """Yield each document with its EDUs, or its error."""
        if self.lazy_finder and self.chunker and self.tokenise:
            yield from _ready_to_chunk(documents, self.lazy_finder, self.chunker, self.tokenise)
            return
        if self.finder is None:
            yield from documents
            return
        ahead, behind = tee(documents)
        analyses = self.finder(outcome(self.with_tokens, d) for d in ahead if self._needs_edus(d))
        for document in behind:
            if self._needs_edus(document):
                yield outcome(partial(self._document_from, self.finder), next(analyses))
            else:
                yield document

    def _needs_edus(self, document: Document | Exception) -> bool:
        return isinstance(document, Document) and not (
            self.keeps_edus and document.edus is not None
        )

    def _document_from(self, finder: EduFinder, found: Analysis | Exception) -> Document:
        """Give the segmented document, with the extra details that the settings ask for."""
        analysis = result_of(found)
        document = analysis.segmented()
        document.language = self.language or document.language
        if self.with_syntax:
            document.trees = analysis.syntax_trees()
        if self.nbest:
            nbest = [
                [
                    _candidate(analysis, *candidate)
                    for candidate in finder.nbest(sentence, self.nbest)
                ]
                for sentence in analysis.sentences
            ]
            document.fields = without_clashes(document.fields, ["nbest"]) | {"nbest": nbest}
        return document

    def _after_segmenting(self, given: Document | Exception) -> Document:
        """Add the discourse tree and the chunks, if the engine has those stages."""
        document = result_of(given)
        if self.language and not document.language:  # one that brought its own EDUs
            document = replace(document, language=self.language)
        if self.rst:
            document = replace(self.rst(self.with_tokens(document)), tokens=document.tokens)
        if self.chunker:
            document = replace(document, chunks=self.chunker.chunks(document))
        return document


def _ready_to_chunk(
    documents: Iterable[Document | Exception],
    lazy_finder: LazyFinder,
    chunker: Chunker,
    tokenise: Tokenise,
) -> Iterator[Document | Exception]:
    """Yield each document with EDUs in the blocks that are too long for a chunk, or its error."""

    def long_blocks(given: Document | Exception) -> LongBlocks:
        return LongBlocks(with_structure(result_of(given), lazy_finder.layout), chunker, tokenise)

    ahead, behind = tee(outcome(long_blocks, document) for document in documents)

    def analysed() -> Iterator[Analysis | Exception]:
        finder = lazy_finder.load()  # a generator gets here only when its first item is wanted
        to_segment = partial(LongBlocks.to_segment, uses_stored_syntax=finder.uses_stored_syntax)
        needy = (item for item in ahead if isinstance(item, LongBlocks) and item.has_prose)
        yield from finder(outcome(to_segment, item) for item in needy)

    analyses = analysed()
    for item in behind:
        if isinstance(item, Exception):
            yield item
        elif not item.has_prose:
            yield item.to_chunk(None)
        elif isinstance(analysis := next(analyses), Exception):
            yield analysis
        else:
            yield item.to_chunk(analysis.segmented())


def _candidate(analysis: Analysis, edges: list[int], probability: float) -> dict[str, Any]:
    """Describe one of a sentence's likeliest segmentations, as JSON Lines has it."""
    edus = [
        {"start_char": start, "end_char": end, "text": analysis.passage.text[start:end]}
        for start, end in analysis.offsets(edges)
    ]
    return {"probability": float(f"{probability:.4g}"), "edus": edus}
