"""Running a user's whole pipeline on plain documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from ..data.document import Document
from ..data.originals import Originals
from ..errors import EduError, warn
from ..spacy_doc.conversion import document_of, original_doc, unannotated_doc
from ..spacy_doc.keys import DEFAULT_KEY
from ..spacy_doc.stored_tree import set_tree
from ..spacy_doc.tokenising import with_tokens
from .component import EduSegmenter


def segmenter_in(nlp: Language) -> EduSegmenter:
    for _, component in nlp.pipeline:
        if isinstance(component, EduSegmenter):
            return component
    raise EduError('The pipeline has no segmenter. Add one with nlp.add_pipe("edu_segmenter").')


def segment_documents(nlp: Language, documents: Iterable[Document]) -> Iterator[Document]:
    key = segmenter_in(nlp).cfg["spans_key"]
    pairs = ((doc_to_segment(nlp, document), document) for document in documents)
    for doc, document in nlp.pipe(pairs, as_tuples=True):
        result = replace(document_of(doc, key), trees=None, originals=Originals(doc=doc))
        yield with_segmentation(document, result)


def segment_document(nlp: Language, document: Document) -> Document:
    return next(segment_documents(nlp, [document]))


def doc_to_segment(nlp: Language, document: Document) -> Doc:
    """The document as a Doc. One that was read as a Doc keeps all its annotations."""
    original = original_doc(document)
    if original is None:
        return unannotated_doc(nlp.vocab, with_tokens(nlp, document))
    doc = Doc(nlp.vocab).from_bytes(original.to_bytes())
    if DEFAULT_KEY in doc.spans:
        set_tree(doc.spans[DEFAULT_KEY], None)
    return doc


class TreeWatch:
    """Warns of the first document whose tree is lost, as it is segmented anew."""

    def __init__(self) -> None:
        self._has_warned = False

    def __call__(self, document: Document) -> Document:
        if document.rst_tree and not self._has_warned:
            self._has_warned = True
            warn(
                f"{document.place or document.name or 'A document'}: its discourse tree is "
                "dropped, as it is segmented anew, and so is any other document's. To keep both "
                "EDUs and trees, use `spacy-edu convert`."
            )
        return document


def with_segmentation(document: Document, result: Document) -> Document:
    """The document with the result's EDUs. What it knew of its words stays if they are the same."""
    kept = document if document.tokens == result.tokens else Document("", "")
    return replace(
        document,
        edus=result.edus,
        tokens=result.tokens,
        rst_tree=result.rst_tree,
        blocks=result.blocks,
        language=result.language,
        sentence_starts=result.sentence_starts or document.paragraph_starts(),
        lemmas=kept.lemmas or result.lemmas,
        trees=kept.trees if result.trees is None else result.trees,
        originals=replace(
            kept.originals, doc=result.originals.doc or kept.originals.doc, unread=()
        ),
    )
