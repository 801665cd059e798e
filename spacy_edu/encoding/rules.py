"""The reading rules: how words are spelt and put into windows for the encoder.

Results depend on these rules, so each model stores the ones that it was trained with.
"""

import json
import re
from dataclasses import asdict, dataclass, field

from ..data.languages import SPARSELY_SPACED, UNSPACED
from ..data.spelling import Spelling
from ..data.stops import ASCII_STOPS, PAUSES, STOPS
from ..storage import format1
from ..storage.model_files import ModelFiles, as_json, restored

RULES = "reading.json"
# A model that has one of these rules switched off does not store it.
_SWITCHED_OFF = {"lookahead_words": 0, "spaced_as_written": ""}
_CLITICS = r"n't|'(s|d|m|re|ve|ll)"
ATTACHED_IN_ANY_LANGUAGE = rf"[{STOPS}{PAUSES}%)\]}}]+|{_CLITICS}|[{UNSPACED}].*"
# A tokenizer cuts these scripts in many places where they write no space.
SPACED_AS_WRITTEN_IN_ANY_LANGUAGE = f"[{SPARSELY_SPACED}].*"


@dataclass(frozen=True)
class ReadingRules:
    """A model's reading rules. The defaults are what a newly trained encoder gets."""

    spelling: Spelling = field(default_factory=Spelling)
    # A pattern for words that get no space before them, so that tokens read as running text.
    attached_words: str = rf"[{ASCII_STOPS},;:%)\]}}]+|{_CLITICS}"
    # A pattern for words that get a space before them only if the text has one there.
    spaced_as_written: str = ""
    # Whether a block all in capitals is read in lower case.
    lowers_capitals: bool = True
    most_pieces_per_word: int = 12
    # In pieces. The longer window is only for a sentence that does not fit the usual one.
    window_sizes: tuple[int, ...] = (128, 224)
    # The words at a window's end lack context, so the next window decides about them.
    margin_words: int = 8
    # If above 0, a window ends this many words after its last full stop. The sentence that follows
    # would be cut short and read again in any case.
    lookahead_words: int = 0
    # The log-odds above which a word starts a sentence, chosen on dev. It lies above 0 because a
    # doubtful start is better left to the CRF, which can still put an EDU boundary there.
    sentence_log_odds: float = 1.5
    # A sentence that is too long for the constituency parser is cut after one of these marks.
    pauses: str = f"{STOPS}{PAUSES}—"
    # The marks that usually end a sentence. A model with no encoder goes by them alone.
    full_stops: str = STOPS

    def __post_init__(self) -> None:
        re.compile(self.attached_words)
        re.compile(self.spaced_as_written)
        # Otherwise a window might not move on.
        if not 8 <= 4 * self.most_pieces_per_word <= min(self.window_sizes):
            raise ValueError("a window must have room for four words")
        counts = self.margin_words, self.lookahead_words, *self.window_sizes
        if not all(isinstance(count, int) and count >= 0 for count in counts):
            raise ValueError("window sizes, the margin and the lookahead must be counts")

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "ReadingRules":
        """Read a model's rules. Format 1 stores none, and gets those that it was trained with."""
        if stored.version == 1:
            return restored(cls(), _SWITCHED_OFF | format1.READING_RULES)
        with stored.reading(RULES) as data:
            return restored(cls(), _SWITCHED_OFF | json.loads(data))

    def to_files(self) -> dict[str, bytes]:
        rules = asdict(self).items()
        return {RULES: as_json({name: on for name, on in rules if _SWITCHED_OFF.get(name) != on})}
