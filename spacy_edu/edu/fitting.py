"""Training the CRFs of the two passes, as in Section 6 of Feng & Hirst (2014)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ..data.passage import LabelledSentence
from ..data.progress import progress
from .crf import Crf, Vector, train_crf
from .passes import Featuriser, Segmenter
from .settings import FitSettings

FOLDS = 2
Labels = list[bool]
Example = tuple[Sequence[Vector], Labels]


class TrainingSet:
    """The training sentences' features and gold labels, which every pass and fold shares."""

    def __init__(self, examples: Sequence[LabelledSentence], featuriser: Featuriser) -> None:
        self._vectors = [featuriser(e.sentence) for e in progress(examples, "Features")]
        self.gold = [example.labels() for example in examples]

    def vectors(self, initial: Sequence[Labels] | None, sentence: int) -> Sequence[Vector]:
        """Give one sentence's feature vectors, by its index.

        They are for pass 1, or for pass 2 if `initial` gives every sentence's labels from pass 1.
        """
        sentence_vectors = self._vectors[sentence]
        return (
            sentence_vectors.first_pass
            if initial is None
            else sentence_vectors.second_pass(initial[sentence])
        )

    def examples(
        self, initial: Sequence[Labels] | None = None, *, without_fold: int | None = None
    ) -> Iterator[Example]:
        """Yield each sentence's vectors and gold labels, except for those in `without_fold`."""
        for i, gold in enumerate(self.gold):
            if i % FOLDS != without_fold:
                yield self.vectors(initial, i), gold

    def labelled_by(self, crfs: Sequence[Crf]) -> list[Labels]:
        """Label the training sentences for pass 1, with one CRF or with a CRF for each fold.

        A fold's CRF has not seen that fold, so it makes the mistakes that it would make on new
        text.
        """
        return [
            crfs[i % len(crfs)].label(self.vectors(None, i), {}).is_boundary
            for i in range(len(self.gold))
        ]


def fit_segmenter(
    examples: Sequence[LabelledSentence], featuriser: Featuriser, settings: FitSettings
) -> Segmenter:
    """Fit pass 1, label the training sentences with it, and fit pass 2 on those labels."""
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
    """Fit one CRF, under a progress bar with this title."""
    with progress(None, title, total=settings.max_iterations) as bar:
        return train_crf(
            examples,
            c1=settings.c1,
            c2=settings.c2,
            max_iterations=settings.max_iterations,
            on_step=bar.update,
        )
