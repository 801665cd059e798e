"""The settings of chunking, and the steps from a document to its chunks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Real

from ..data.chunk import Chunk
from ..data.document import Document
from ..errors import EduError
from .cuts import Atom, Cuts
from .excerpts import Excerpts
from .plan import Plan
from .sections import section_groups

Length = Callable[[str], float]


@dataclass(frozen=True)
class Chunker:
    """Cuts documents into chunks. Users' pickles name this class, so a new setting needs a default.

    max_length, length, overlap, join_sections, context: as for `spacy_edu.split`.
    embedded: gives the string that must fit the limit in place of a chunk's text. LlamaIndex, for
        one, embeds a chunk together with its metadata.
    parent_headings: if the text was a chunk itself, that chunk's headings as one string.
    """

    max_length: float
    length: Length = len
    overlap: float = 0
    join_sections: bool = True
    context: bool = False
    embedded: Callable[[Chunk], str] | None = None
    parent_headings: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.max_length, Real) or not self.max_length > 0:
            raise EduError(
                f"The greatest length must be a number above 0, got {self.max_length!r}."
            )
        if not isinstance(self.overlap, Real) or not 0 <= self.overlap < self.max_length:
            raise EduError(
                f"The overlap must be 0 or more, and less than the greatest length of "
                f"{self.max_length}, got {self.overlap!r}."
            )
        if not callable(self.length) or not isinstance(self.length("a"), Real):
            raise EduError(
                f"length must be a function from a string to a number, got {self.length!r:.60}. "
                "For a tokenizer, pass: lambda text: len(tokenizer.encode(text))"
            )

    def chunks(self, document: Document) -> list[Chunk]:
        """Cut a document. It needs EDUs and tokens only in the blocks that are too long."""
        excerpts = Excerpts(document, self)
        return [
            excerpts.chunk(start, end)
            for atoms in self._atom_groups(document, excerpts)
            for start, end in Plan(excerpts, atoms, self.overlap).chunks()
        ]

    def _atom_groups(self, document: Document, excerpts: Excerpts) -> Iterator[list[Atom]]:
        """Yield the text's atoms, in groups that no chunk may reach out of."""
        blocks, cuts = excerpts.blocks, Cuts(document, excerpts.blocks, excerpts.fits)
        if not blocks:
            return

        def offsets(indices: range) -> tuple[int, int]:
            return blocks[indices[0]].start, blocks.ends[indices[-1]]

        def fits(indices: range) -> bool:
            return excerpts.fits(*offsets(indices))

        for group in section_groups(blocks, fits, joins=self.join_sections):
            if isinstance(group, list):
                yield [Atom(*offsets(section), 0.0) for section in group]
            else:
                yield [atom for index in group for atom in cuts.atoms(index)]
