"""Runs a user's whole spaCy pipeline, with any components of theirs, on plain documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from ..data.document import Document, FoundEdus
from ..errors import EduError
from .conversion import document_of, original_doc, set_given_structure, unannotated_doc
from .details import set_tree
from .keys import DEFAULT_KEY
from .tokenising import with_tokens


def segment_documents(nlp: Language, documents: Iterable[Document]) -> Iterator[Document]:
    """Yield each document with the EDUs, and any tree, that the pipeline gives it."""
    key = _spans_key(nlp)
    pairs = ((_doc_to_segment(nlp, document), document) for document in documents)
    for doc, document in nlp.pipe(pairs, as_tuples=True):
        found = document_of(doc, key)
        done = document.with_edus(
            FoundEdus(found.edus, found.tokens, found.sentence_starts, found.blocks, found.markup)
        )
        yield replace(
            done,
            rst_tree=found.rst_tree,
            connectives=done.connectives if found.connectives is None else found.connectives,
            language=found.language,
            model=found.model,
            rst_model=found.rst_model,
            lemmas=done.lemmas or found.lemmas,
            originals=replace(done.originals, doc=doc).with_relations_of(found.originals),
        )


def segment_document(nlp: Language, document: Document) -> Document:
    """Give one document with the EDUs, and any tree, that the pipeline gives it."""
    return next(segment_documents(nlp, [document]))


def _spans_key(nlp: Language) -> str:
    """Give the key in `doc.spans` that the pipeline's first segmenter writes to."""
    for name, component in nlp.pipeline:
        if nlp.get_pipe_meta(name).factory == "edu_segmenter":
            return str(getattr(component, "cfg", {}).get("spans_key", DEFAULT_KEY))
    raise EduError('The pipeline has no segmenter. Add one with nlp.add_pipe("edu_segmenter").')


def _doc_to_segment(nlp: Language, document: Document) -> Doc:
    """Make a Doc of the document. One that was read as a Doc keeps all its annotations."""
    original = original_doc(document)
    if original is None:
        return unannotated_doc(nlp.vocab, with_tokens(nlp, document))
    doc = Doc(nlp.vocab).from_bytes(original.to_bytes())
    if DEFAULT_KEY in doc.spans:
        set_tree(doc.spans[DEFAULT_KEY], None)
    set_given_structure(doc, document)
    return doc
