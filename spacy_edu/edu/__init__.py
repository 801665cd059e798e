"""Finds EDUs with the two-pass CRF segmenter of Feng & Hirst (2014). It needs no spaCy.

A position is a gap between two words of a sentence. A CRF labels each position B, for an EDU
boundary, or C, for a continuation. The second CRF also sees where the first one put boundaries.

With the paper open, read:

    stage.py      from a document to its EDUs
    syntax/       sentences and their constituency trees, which the paper takes as given
    features.py   Table 1, row for row
    passes.py     Section 4: the two passes, in `Segmenter.in_full`
    fitting.py    Section 6: training

`tables.py` and `chain.py` compute the same result more quickly.
"""

from .chain import Chain, Labelling
from .constituents import Constituents, PhraseNode
from .crf import Crf, Vector, probability
from .features import Tokens, bucket
from .fitting import FOLDS, Example, Labels, TrainingSet, fit_pass
from .passes import Featuriser, Segmenter
from .settings import TABLE_1, FeatureSettings, FitSettings

# The parts that the paper's experiments take apart and put together again.
__all__ = [
    "FOLDS",
    "TABLE_1",
    "Chain",
    "Constituents",
    "Crf",
    "Example",
    "FeatureSettings",
    "Featuriser",
    "FitSettings",
    "Labelling",
    "Labels",
    "PhraseNode",
    "Segmenter",
    "Tokens",
    "TrainingSet",
    "Vector",
    "bucket",
    "fit_pass",
    "probability",
]
