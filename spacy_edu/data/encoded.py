"""The encoder's vectors for a document's words, as one stage hands them to the next."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class EncodedSentence(NamedTuple):
    """A sentence as the encoder read it, so without markup.

    offsets: the character offsets of the token that each word comes from.
    vectors: a row for each word.
    """

    words: Sequence[str]
    offsets: Sequence[tuple[int, int]]
    vectors: "NDArray[np.float16]"
    opens_block: bool


class EncodedText(NamedTuple):
    """A text's sentences, with the `Encoder` that read them."""

    encoder: object
    sentences: Sequence[EncodedSentence]
