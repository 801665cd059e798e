"""Training the two passes: Section 6 of Feng & Hirst (2014)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ..data.progress import progress
from ..data.sentence import LabelledSentence
from .crf import Crf, Vector, train_crf
from .passes import Featuriser, Segmenter
from .settings import FitSettings

FOLDS = 2
Labels = list[bool]
Example = tuple[Sequence[Vector], Labels]


class TrainingSet:
    """The sentences' features, computed once for every pass and fold."""

    def __init__(self, examples: Sequence[LabelledSentence], featuriser: Featuriser) -> None:
        self._vectors = [featuriser(e.sentence) for e in progress(examples, "Features")]
        self.gold = [example.labels() for example in examples]

    def vectors(self, initial: Sequence[Labels] | None, sentence: int) -> Sequence[Vector]:
        """For pass 1, or, given each sentence's initial segmentation, for pass 2."""
        own = self._vectors[sentence]
        return own.first_pass if initial is None else own.second_pass(initial[sentence])

    def examples(
        self, initial: Sequence[Labels] | None = None, *, without_fold: int | None = None
    ) -> Iterator[Example]:
        for i, gold in enumerate(self.gold):
            if i % FOLDS != without_fold:
                yield self.vectors(initial, i), gold

    def labelled_by(self, crfs: Sequence[Crf]) -> list[Labels]:
        """By one CRF, or by one for each fold, which makes the mistakes that unseen text gets."""
        return [
            crfs[i % len(crfs)].label(self.vectors(None, i), {}).is_boundary
            for i in range(len(self.gold))
        ]


def fit_segmenter(
    examples: Sequence[LabelledSentence], featuriser: Featuriser, settings: FitSettings
) -> Segmenter:
    """Fit pass 1, segment the training set with it, and fit pass 2 on that."""
    data, fit = TrainingSet(examples, featuriser), partial(fit_pass, settings)
    first = fit(data.examples(), "Pass 1")
    if not featuriser.settings.global_features:
        return Segmenter(featuriser, first, None)
    labellers = [first]
    if settings.first_pass == "out-of-fold":
        labellers = [
            fit(data.examples(without_fold=fold), f"Pass 1, fold {fold + 1} of {FOLDS}")
            for fold in range(FOLDS)
        ]
    second = fit(data.examples(data.labelled_by(labellers)), "Pass 2")
    return Segmenter(featuriser, first, second)


def fit_pass(settings: FitSettings, examples: Iterable[Example], title: str) -> Crf:
    with progress(None, title, total=settings.max_iterations) as bar:
        return train_crf(
            examples,
            c1=settings.c1,
            c2=settings.c2,
            max_iterations=settings.max_iterations,
            on_step=bar.update,
        )
