"""The rules by which words are read. Results depend on them, so a model stores its own."""

import json
import re
from dataclasses import asdict, dataclass, field

from ..data.languages import UNSPACED
from ..data.spelling import Spelling
from ..storage import format1
from ..storage.model_files import ModelFiles, as_json, restored

RULES = "reading.json"
_CLITICS = r"n't|'(s|d|m|re|ve|ll)"
ATTACHED_IN_ANY_LANGUAGE = rf"[.,;:!?%)\]}}،؛؟]+|{_CLITICS}|[{UNSPACED}].*"


@dataclass(frozen=True)
class ReadingRules:
    """The defaults are what a newly trained encoder gets."""

    spelling: Spelling = field(default_factory=Spelling)
    # Words with no space before them, so that tokenised text reads as running text does.
    attached_words: str = rf"[.,;:!?%)\]}}]+|{_CLITICS}"
    # Whether a block all in capitals is read in lower case.
    lowers_capitals: bool = True
    most_pieces_per_word: int = 12
    # In pieces. The longer window is only for a sentence that does not fit the usual one.
    window_sizes: tuple[int, ...] = (128, 224)
    # The words at a window's end lack context, so the next window decides about them.
    margin_words: int = 8
    # Chosen on dev. A doubtful sentence start is better left to the CRF, which can still cut there.
    sentence_log_odds: float = 1.5
    # Where a sentence is cut that is too long to parse whole.
    pauses: str = ",;:.!?—"
    # What ends a sentence for a model without an encoder.
    full_stops: str = ".!?。！？؟।"

    def __post_init__(self) -> None:
        re.compile(self.attached_words)
        # Otherwise a window might not move on.
        if not 8 <= 4 * self.most_pieces_per_word <= min(self.window_sizes):
            raise ValueError("a window must have room for four words")
        if self.margin_words < 0 or not all(isinstance(size, int) for size in self.window_sizes):
            raise ValueError("window sizes and the margin must be counts")

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "ReadingRules":
        if stored.version == 1:
            return restored(cls(), format1.READING_RULES)
        with stored.reading(RULES) as data:
            return restored(cls(), json.loads(data))

    def to_files(self) -> dict[str, bytes]:
        return {RULES: as_json(asdict(self))}
