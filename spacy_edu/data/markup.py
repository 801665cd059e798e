"""What a layout found inside a text's blocks, in a form that can be stored and sent."""

import zlib
from typing import Any, NamedTuple

from .spelling import without_lone_surrogates

# The name of the layout, where a reader or the caller gave the blocks and nothing was guessed.
GIVEN = "given"


class Markup(NamedTuple):
    """Tells later stages which characters to read, so that they need not guess again.

    layout: the name of the layout that found the document's blocks, or GIVEN.
    checksum: of the text. It shows whether the text was changed afterwards.
    runs: the start, end and flags of each stretch that is no plain text, such as Markdown's
        asterisks. layout/outline.py defines the flags, and stored Docs depend on them.
    spellings: the offsets of characters that the encoder reads as something else, and as what.
    sentence_starts: the offsets of sentences that the encoder would miss.
    """

    layout: str
    checksum: int
    runs: tuple[tuple[int, int, int], ...] = ()
    spellings: tuple[tuple[int, str], ...] = ()
    sentence_starts: tuple[int, ...] = ()

    def belongs_to(self, text: str) -> bool:
        """Tell whether this markup was found in exactly this text."""
        return self.checksum == checksum_of(text)

    def to_json(self) -> dict[str, Any]:
        return {
            **self._asdict(),
            "runs": list(map(list, self.runs)),
            "spellings": list(map(list, self.spellings)),
            "sentence_starts": list(self.sentence_starts),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Markup":
        return cls(
            stored["layout"],
            stored["checksum"],
            tuple((start, end, flags) for start, end, flags in stored["runs"]),
            tuple((offset, spelling) for offset, spelling in stored["spellings"]),
            tuple(stored["sentence_starts"]),
        )


# For blocks that an earlier run guessed, and stored without their markup. It belongs to no text.
UNKNOWN_MARKUP = Markup("", -1)


def checksum_of(text: str) -> int:
    """Give a checksum that is the same for the text's Doc, which cannot hold a lone surrogate."""
    return zlib.crc32(without_lone_surrogates(text).encode())
