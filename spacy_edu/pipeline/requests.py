"""What a worker is asked about a document, and how its reply is put back."""

from dataclasses import replace
from typing import NamedTuple

from ..batch.stream import Reply
from ..data.discourse import DiscourseTree, Node
from ..data.document import Document, Edu
from ..data.fields import without_clashes
from ..data.kinds import BlockStart
from ..data.passage import Passage
from ..errors import EduError
from ..spacy_doc.conversion import original_doc
from ..spacy_doc.words import Words
from .documents import with_segmentation


class Request(NamedTuple):
    """Only what the result depends on, so that it can also name a shard."""

    text: str
    tokens: list[tuple[int, int]] | None
    sentence_starts: list[int] | None
    trees: list[str] | None
    # What a stored Doc knows: forced boundaries, and sentence starts that are only partly given.
    passage: Passage | None
    # To be parsed as they are, with no segmenting.
    edus: list[Edu] | None = None


def request_for(document: Document, *, keeps_edus: bool = False) -> Request:
    if keeps_edus and document.edus is not None:
        given = document.text, document.tokens, document.sentence_starts
        return Request(*given, None, None, document.edus)
    doc = original_doc(document)
    passage = None if doc is None else Words(doc).passage()
    return Request(
        document.text, document.tokens, document.sentence_starts, document.trees, passage
    )


def answered(document: Document, reply: Reply) -> Document:
    """The document with the reply's EDUs. A reply that is an error is raised."""
    if "error" in reply:
        raise EduError(f"{document.place or document.name or 'A document'}: {reply['error']}")
    if "edus" in reply:
        document = with_segmentation(document, segmentation_of(document.text, reply))
    if "rst_tree" in reply:
        nodes = tuple(Node(*node) for node in reply["rst_tree"])
        document = replace(document, rst_tree=DiscourseTree(nodes) if nodes else None)
    if reply.get("nbest") is not None:
        document.fields = without_clashes(document.fields, ["nbest"]) | {"nbest": reply["nbest"]}
    return document


def segmentation_of(text: str, reply: Reply) -> Document:
    return Document(
        "",
        text,
        [Edu(*edu) for edu in reply["edus"]],
        [(start, end) for start, end in reply["tokens"]],
        reply["sentence_starts"],
        trees=reply["trees"],
        blocks=[BlockStart(start, kind, tuple(own)) for start, kind, own in reply["blocks"]],
        language=reply["language"],
    )
