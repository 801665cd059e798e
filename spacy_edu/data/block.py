"""A block of a passage: what the layout gives, and the engine's unit of work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Block:
    """Except in `extent` and `sources`, an index counts the words that are read."""

    # The passage's words that lie in the block.
    extent: range
    # What the encoder reads, and for each of those the passage's word.
    words: Sequence[str]
    sources: Sequence[int]
    sentence_starts: Sequence[bool | None]
    edu_starts: Mapping[int, bool]

    def opening(self, word: int) -> int:
        """The passage's word at which a unit starts, if its first word to be read is this."""
        return self.sources[word] if word < len(self.words) else self.extent.stop
