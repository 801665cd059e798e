"""What an engine finds in one document, as a plain record that can be sent and stored."""

from dataclasses import replace
from typing import Any, NamedTuple

from ..connectives.tree_signals import signalled_tree
from ..data.chunk import Chunk
from ..data.connectives import Connective
from ..data.discourse import DiscourseTree
from ..data.document import Document, Edu, FoundEdus
from ..data.encoded import EncodedText
from ..data.fields import without_clashes
from ..data.kinds import stored_blocks
from ..data.markup import Markup
from ..data.originals import Originals
from ..errors import EduError
from ..rst.stage import FoundTree


class Findings(NamedTuple):
    """What each stage found. A stage that did not run has None.

    language: the language that the document was taken to be in.
    model: the name of the segmenter that found the EDUs, or that was chosen for the chunks.
    nbest: each sentence's likeliest segmentations, as JSON Lines has them.
    rst_model: the name of the discourse parser.
    encoded: the encoder's vectors, if the job hands them on. They cannot be stored.
    """

    language: str
    model: str | None = None
    edus: FoundEdus | None = None
    nbest: list[list[dict[str, Any]]] | None = None
    rst_model: str | None = None
    tree: FoundTree | None = None
    chunks: list[Chunk] | None = None
    connectives: list[Connective] | None = None
    encoded: EncodedText | None = None

    def added_to(self, document: Document) -> Document:
        """Give the document that these findings are of, with them on it."""
        language = document.language or self.language
        if self.edus is not None:
            document, language = document.with_edus(self.edus), self.language
        if self.nbest is not None:
            fields = without_clashes(document.fields, ["nbest"]) | {"nbest": self.nbest}
            document = replace(document, fields=fields)
        if self.tree is not None:
            originals = document.originals.with_relations_of(
                Originals(relations=self.tree.relations)
            )
            document = replace(
                document, rst_tree=self.tree.tree, rst_model=self.rst_model, originals=originals
            )
        if self.encoded is not None:
            document = replace(document, encoded=self.encoded)
        if self.connectives is not None:
            document = replace(document, connectives=self.connectives)
        if document.connectives and (self.tree or self.connectives):
            document = replace(document, rst_tree=signalled_tree(document))
        return replace(
            document, language=language, model=self.model or document.model, chunks=self.chunks
        )

    def to_plain(self) -> dict[str, Any]:
        """Give the findings as data that msgpack can hold."""
        plain: dict[str, Any] = self._asdict()
        if edus := self.edus:
            plain["edus"] = edus._asdict() | {"markup": edus.markup and edus.markup.to_json()}
        if self.tree:
            tree, relations = self.tree
            plain["tree"] = tree and (tree.to_json(), tree.edu_count), relations
        return plain

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Findings":
        """Give the findings that `to_plain` gave this data for."""
        findings = cls(**plain)
        if edus := plain["edus"]:
            restored = FoundEdus(**edus)._replace(
                edus=[Edu(*edu) for edu in edus["edus"]],
                tokens=[(start, end) for start, end in edus["tokens"]],
                blocks=stored_blocks(edus["blocks"]),
                markup=edus["markup"] and Markup.from_json(edus["markup"]),
            )
            findings = findings._replace(edus=restored)
        if plain["tree"]:
            stored, relations = plain["tree"]
            tree = stored and DiscourseTree.from_json(*stored)
            findings = findings._replace(tree=FoundTree(tree, list(map(tuple, relations))))
        if findings.connectives:
            findings = findings._replace(
                connectives=[Connective(*_tuples(c)) for c in findings.connectives]
            )
        return findings._replace(chunks=plain["chunks"] and [Chunk(*c) for c in plain["chunks"]])


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list | tuple) else value


class Failure(NamedTuple):
    """Says why a document has no findings. Unlike an exception, it can always be sent."""

    cause: str

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        return cls(str(error) if isinstance(error, EduError) else repr(error))

    def added_to(self, document: Document) -> Document:
        """Raise the failure, as an error that names the document."""
        raise EduError(f"{document.place or document.name or 'A document'}: {self.cause}")


Reply = Findings | Failure
