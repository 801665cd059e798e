"""Which features a segmenter has, and how it is fitted."""

from dataclasses import dataclass, field

from ..data.spelling import Spelling
from ..errors import EduError

TABLE_1, EXTENDED = "table1.v1", "extended.v1"
CRF_SCORINGS = ARRAYS, CRFSUITE = "arrays", "crfsuite"
FIRST_PASS_SOURCES = ("in-sample", "out-of-fold")


@dataclass(frozen=True)
class FeatureSettings:
    """Stored with a model. `extended.v1` is Table 1 and the conjunctions."""

    feature_set: str = EXTENDED
    pairing: bool = True
    global_features: bool = True
    evidence: bool = True

    def __post_init__(self) -> None:
        if self.feature_set not in (TABLE_1, EXTENDED):
            raise EduError(
                f'feature_set must be "{TABLE_1}" or "{EXTENDED}", got {self.feature_set!r}.'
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
