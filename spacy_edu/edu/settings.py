"""Which features a segmenter has, and how it is fitted."""

from dataclasses import dataclass, field

from ..data.spelling import Spelling
from ..errors import EduError, require_choice

FEATURE_SETS = TABLE_1, EXTENDED, WORDS = "table1.v1", "extended.v1", "words.v1"
CRF_SCORINGS = ARRAYS, CRFSUITE = "arrays", "crfsuite"
FIRST_PASS_SOURCES = ("in-sample", "out-of-fold")


@dataclass(frozen=True)
class FeatureSettings:
    """Which features a model uses. They are stored with the model.

    `table1.v1` is the paper's set. `extended.v1` adds conjunctions to it. `words.v1` has only
    words, and needs no constituency tree. `evidence` adds the encoder's boundary scores as
    features.
    """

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
    """How features get their values. A model stores these; the defaults are for new models."""

    spelling: Spelling = field(default_factory=Spelling)
    # The value of every other feature in a sentence that has evidence, in place of 1. The evidence
    # and the constituency tree come from one encoder, so they largely say the same. This lets one
    # CRF learn the other features' weights from every sentence, and the evidence's weight only
    # from sentences that the encoder never saw.
    value_beside_evidence: float = 0.4
    # Evidence is capped at this size.
    surest_log_odds: float = 12.0

    def __post_init__(self) -> None:
        if not 0 < self.value_beside_evidence <= 1:
            raise EduError(
                "value_beside_evidence must lie above 0 and be at most 1, "
                f"got {self.value_beside_evidence:g}."
            )


@dataclass(frozen=True)
class FitSettings:
    """How the CRFs are trained. `c1` and `c2` are the L1 and L2 penalties.

    `first_pass` says whether pass 2 trains on labels from a first pass that saw the same sentences
    ("in-sample"), or from one that did not ("out-of-fold").
    """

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
