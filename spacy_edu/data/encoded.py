"""The encoder's vectors for a document's words, as one stage hands them to the next."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .passage import Block, Passage


class EncodedSentence(NamedTuple):
    """A sentence as the encoder read it, so without markup.

    offsets: the character offsets of the token that each word comes from.
    vectors: a row for each word.
    """

    words: Sequence[str]
    offsets: Sequence[tuple[int, int]]
    vectors: "NDArray[np.float16]"
    opens_block: bool

    @classmethod
    def of(
        cls, passage: "Passage", block: "Block", first: int, vectors: "NDArray[np.float16]"
    ) -> "EncodedSentence":
        """Make the sentence that starts at the block's word `first`."""
        words = slice(first, first + len(vectors))
        offsets = [passage.words[source] for source in block.sources[words]]
        return cls(block.words[words], offsets, vectors, not first)


class EncodedText(NamedTuple):
    """A text's sentences, with the `Encoder` that read them."""

    encoder: object
    sentences: Sequence[EncodedSentence]
