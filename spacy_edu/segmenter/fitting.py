"""Training the two passes: Section 6 of Feng & Hirst (2014)."""

from collections.abc import Iterable, Sequence

from tqdm import tqdm

from ..sentence import LabelledSentence
from .crf import Crf, Vector, train_crf
from .passes import Featuriser, Segmenter
from .settings import FitSettings

FOLDS = 2
Chain = tuple[Sequence[Vector], Sequence[bool]]


def fit_segmenter(
    examples: Sequence[LabelledSentence], featuriser: Featuriser, settings: FitSettings
) -> Segmenter:
    """Fit pass 1, segment the training set with it, and fit pass 2 on that."""
    vectors = [featuriser(e.sentence) for e in tqdm(examples, "Features", mininterval=2)]
    labels = [[p in e.boundaries for p in range(1, len(e.sentence.words))] for e in examples]
    chains = [(own.first_pass, gold) for own, gold in zip(vectors, labels, strict=True)]
    first = _fit(chains, settings, "Pass 1")
    if not featuriser.settings.global_features:
        return Segmenter(featuriser, first, None)
    if settings.first_pass == "in-sample":
        initial = [first.label(chain, {}).is_boundary for chain, _ in chains]
    else:
        initial = _out_of_fold(chains, settings)
    second_pass = (own.second_pass(found) for own, found in zip(vectors, initial, strict=True))
    second = _fit(zip(second_pass, labels, strict=True), settings, "Pass 2")
    return Segmenter(featuriser, first, second)


def _out_of_fold(chains: Sequence[Chain], settings: FitSettings) -> list[list[bool]]:
    """First-pass labels with the mistakes that unseen text gets, for pass 2 to learn from."""
    crfs = [
        _fit(
            (chain for i, chain in enumerate(chains) if i % FOLDS != fold),
            settings,
            f"Pass 1, fold {fold + 1} of {FOLDS}",
        )
        for fold in range(FOLDS)
    ]
    return [crfs[i % FOLDS].label(chain, {}).is_boundary for i, (chain, _) in enumerate(chains)]


def _fit(chains: Iterable[Chain], settings: FitSettings, title: str) -> Crf:
    with tqdm(desc=title, total=settings.max_iterations, mininterval=2) as progress:
        return train_crf(
            chains,
            c1=settings.c1,
            c2=settings.c2,
            max_iterations=settings.max_iterations,
            on_step=progress.update,
        )
