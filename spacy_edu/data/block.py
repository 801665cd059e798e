"""A block of a passage: what the layout gives, and the engine's unit of work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .kinds import PARAGRAPH

# What begins at a boundary, strongest first. Stored Docs hold these names.
OPENS_BLOCK, OPENS_SENTENCE, OPENS_EDU = "block", "sentence", "edu"


@dataclass(frozen=True)
class Block:
    """Except in `extent`, `sources` and `openings`, an index counts the words that are read."""

    # The passage's words that lie in the block.
    extent: range
    # What the encoder reads. For each of those: the passage's word that it comes from, and the
    # one at which a unit cut there starts, which may be markup before it.
    words: Sequence[str]
    sources: Sequence[int]
    openings: Sequence[int]
    sentence_starts: Sequence[bool | None]
    edu_starts: Mapping[int, bool]
    # Among punctuation marks: where the scores of a forbidden position count instead, and for a
    # position, all those of which only one may be cut.
    moves: Mapping[int, int] = field(default_factory=dict)
    rivals: Mapping[int, Sequence[int]] = field(default_factory=dict)
    kind: str = PARAGRAPH
    headings: tuple[str, ...] = ()
    # Otherwise it is one unit, for which its first word stands.
    is_read: bool = True
    # Less than a block, where the caller has cut one at a word that is not read.
    opens: str = OPENS_BLOCK

    def opening(self, word: int) -> int:
        """The passage's word at which a unit starts, if its first word to be read is this."""
        return self.openings[word] if word < len(self.words) else self.extent.stop
