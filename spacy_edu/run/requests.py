"""What is sent to a worker for each document, and how the worker's reply is put back."""

from dataclasses import replace

from ..data.document import Document
from ..data.fields import without_clashes
from ..data.originals import Originals
from ..errors import EduError
from ..spacy_doc.conversion import original_doc
from ..spacy_doc.inputs import document_to_segment
from .replies import Failure, Reply


def request_for(
    document: Document, language: str | None = None, *, keeps_edus: bool = False
) -> Document:
    """Strip a document down to what its result depends on.

    That is less to send, and a hash of it names the result that an earlier run has stored.
    `language` is the document's, if a run mixes languages and the record names its own.
    """
    edus = document.edus if keeps_edus else None
    request = Document(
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
    doc = original_doc(document)
    if edus is None and doc is not None:
        # A Doc knows more than its Document: forced boundaries, and which sentence starts are open.
        return replace(document_to_segment(doc), trees=document.trees, language=language)
    return request


def answered(document: Document, reply: Reply, *, keeps_edus: bool = False) -> Document:
    """Give the document with what the worker found. A reply that is a failure is raised."""
    if isinstance(reply, Failure):
        raise EduError(f"{document.place or document.name or 'A document'}: {reply.cause}")
    if not keeps_edus or document.edus is None:
        document = document.with_segmentation(replace(reply, originals=Originals()))
    return replace(
        document,
        language=document.language or reply.language,
        rst_tree=reply.rst_tree,
        chunks=reply.chunks,
        fields=without_clashes(document.fields, reply.fields) | reply.fields,
        originals=document.originals.with_relations_of(reply.originals),
    )
