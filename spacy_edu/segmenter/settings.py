"""Which features a segmenter has, and how it is fitted."""

from dataclasses import dataclass, field

from ..data.spelling import Spelling
from ..errors import EduError, require_choice

FEATURE_SETS = TABLE_1, EXTENDED, WORDS = "table1.v1", "extended.v1", "words.v1"
CRF_SCORINGS = ARRAYS, CRFSUITE = "arrays", "crfsuite"
FIRST_PASS_SOURCES = ("in-sample", "out-of-fold")


@dataclass(frozen=True)
class FeatureSettings:
    """Stored with a model. `extended.v1` adds conjunctions to Table 1; `words.v1` needs no tree."""

    feature_set: str = EXTENDED
    pairing: bool = True
    global_features: bool = True
    evidence: bool = True

    def __post_init__(self) -> None:
        require_choice("feature_set", self.feature_set, FEATURE_SETS)
        if self.feature_set == WORDS and self.global_features:
            raise EduError(
                f'The global features need a tree, and "{WORDS}" reads none. '
                "Set global_features to false."
            )


@dataclass(frozen=True)
class FeatureRules:
    """Stored with a model. The defaults are what a newly trained one gets."""

    spelling: Spelling = field(default_factory=Spelling)
    # Evidence and the tree come from one encoder, so they largely say the same. Where there is
    # evidence the other features count for less, which lets one CRF learn their weights from every
    # sentence and the evidence's weight only from sentences that the encoder never saw.
    value_beside_evidence: float = 0.4
    surest_log_odds: float = 12.0

    def __post_init__(self) -> None:
        if not 0 < self.value_beside_evidence <= 1:
            raise EduError(
                "value_beside_evidence must lie above 0 and be at most 1, "
                f"got {self.value_beside_evidence:g}."
            )


@dataclass(frozen=True)
class FitSettings:
    c1: float = 0.1
    c2: float = 1.0
    max_iterations: int = 100
    first_pass: str = "out-of-fold"

    def __post_init__(self) -> None:
        if self.first_pass not in FIRST_PASS_SOURCES:
            raise EduError(
                f'first_pass must be "in-sample" or "out-of-fold", got {self.first_pass!r}.'
            )
        if self.c1 < 0 or self.c2 < 0 or self.max_iterations < 1:
            raise EduError(
                "c1 and c2 must be 0 or more and max_iterations 1 or more, "
                f"got {self.c1}, {self.c2} and {self.max_iterations}."
            )
