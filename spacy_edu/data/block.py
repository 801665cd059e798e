"""A block as the model reads it: its words without their markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .kinds import PARAGRAPH

# What can begin at a boundary, largest first. Stored Docs hold these names.
OPENS_BLOCK, OPENS_SENTENCE, OPENS_EDU = "block", "sentence", "edu"


@dataclass(frozen=True)
class Block:
    """The words of one paragraph, heading or other block, and what is known about their boundaries.

    Two lists of words are involved. The passage's words are all the text's tokens. The block's
    `words` are only those that the model reads: `**bold**` may be three of the first and is one of
    the second. `extent`, `sources` and `openings` hold indices of the passage's words. Every other
    index counts the block's `words`.
    """

    extent: range
    words: Sequence[str]
    # For each of `words`, the passage's word that it comes from.
    sources: Sequence[int]
    # For each of `words`, where an EDU starts if it is cut there: at any markup before the word.
    openings: Sequence[int]
    # For each of `words`, whether it starts a sentence. None leaves that to the model.
    sentence_starts: Sequence[bool | None]
    # The words that must (True) or must not (False) start an EDU.
    edu_starts: Mapping[int, bool]
    # In a run of punctuation marks, maps a position that may not be cut to the one that takes over
    # its scores.
    moves: Mapping[int, int] = field(default_factory=dict)
    # In a run of punctuation marks, maps a position to all those of which only one may be cut.
    rivals: Mapping[int, Sequence[int]] = field(default_factory=dict)
    # The words that have no whitespace before them. Only for scripts that write few spaces.
    glued: frozenset[int] = frozenset()
    kind: str = PARAGRAPH
    headings: tuple[str, ...] = ()
    # False for a block that the model skips, such as code. Such a block is one EDU.
    is_read: bool = True
    # A forced boundary inside code or markup splits a block. The later parts then open only a
    # sentence or an EDU.
    opens: str = OPENS_BLOCK

    def opening(self, word: int) -> int:
        """Give the passage's word at which an EDU starts, if the block is cut before `word`."""
        return self.openings[word] if word < len(self.words) else self.extent.stop
