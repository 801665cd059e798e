"""A worker's reply for one document, and its form as plain data, in which it is stored."""

from typing import Any, NamedTuple

from ..data.chunk import Chunk
from ..data.discourse import DiscourseTree
from ..data.document import Document, Edu
from ..data.kinds import stored_blocks
from ..data.markup import Markup
from ..data.originals import Originals
from ..errors import EduError


class Failure(NamedTuple):
    """Says why a document has no result. Unlike an exception, it can always be sent."""

    cause: str

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        return cls(str(error) if isinstance(error, EduError) else repr(error))


# A Document here has no name and no text, as the process that asked has both.
Reply = Document | Failure


def to_plain(reply: Document) -> dict[str, Any]:
    """Give a reply as data that msgpack can hold."""
    return {
        "edus": reply.edus,
        "tokens": reply.tokens,
        "sentence_starts": reply.sentence_starts,
        "trees": reply.trees,
        "rst_tree": reply.rst_tree and reply.rst_tree.to_json(),
        "blocks": reply.blocks,
        "markup": reply.markup and reply.markup.to_json(),
        "chunks": reply.chunks,
        "language": reply.language,
        "fields": reply.fields,
        "relations": reply.originals.relations,
    }


def from_plain(stored: dict[str, Any]) -> Document:
    """Give the reply that `to_plain` gave this data for."""
    edus, tokens, blocks, chunks = (stored[key] for key in ("edus", "tokens", "blocks", "chunks"))
    return Document(
        "",
        "",
        edus and [Edu(*edu) for edu in edus],
        tokens and [(start, end) for start, end in tokens],
        stored["sentence_starts"],
        trees=stored["trees"],
        rst_tree=stored["rst_tree"] and DiscourseTree.from_json(stored["rst_tree"], len(edus)),
        blocks=blocks and stored_blocks(blocks),
        markup=stored["markup"] and Markup.from_json(stored["markup"]),
        chunks=chunks and [Chunk(*chunk) for chunk in chunks],
        language=stored["language"],
        fields=stored["fields"],
        originals=Originals(relations=[(name, kind) for name, kind in stored["relations"]]),
    )
