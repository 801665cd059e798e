"""Trains and runs each variant of the segmenter, with the package's features and passes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from thinc.api import Config

from spacy_edu.edu import (
    FOLDS,
    TABLE_1,
    Chain,
    Crf,
    Example,
    FeatureSettings,
    Featuriser,
    FitSettings,
    Labels,
    Segmenter,
    TrainingSet,
    Vector,
    fit_pass,
)
from spacy_edu.edu.settings import FeatureRules

from .corpus_splits import CorpusSplit, parsed_split
from .linear import Classifier, fit_classifier, scores_of
from .workspace import DEFAULT_CONFIG, HELD_OUT, SPLITS, Workspace

CANDIDATES = 20
Predictions = dict[str, list[Labels]]  # by split, for each sentence


@dataclass(frozen=True)
class Design:
    """A variant of the segmenter: its learner, its constituency trees, and its token pairing."""

    learner: str = "CRF"
    syntax_source: str = "paper"
    pairing: bool = True

    def __str__(self) -> str:
        return f"{self.learner}{'' if self.pairing else '-p'}-on-{self.syntax_source}"

    @property
    def features(self) -> FeatureSettings:
        """The paper's features, or for the source "default", those of the default model."""
        if self.syntax_source == "default":
            return FeatureSettings()
        return FeatureSettings(TABLE_1, self.pairing, evidence=False)

    @property
    def rules(self) -> FeatureRules:
        return FeatureRules(**self._configured("value_beside_evidence"))

    @property
    def fit(self) -> FitSettings:
        return FitSettings(**self._configured("c1", "c2", "max_iterations"))

    def _configured(self, *names: str) -> dict[str, Any]:
        """Give the default model's values of these settings, or none for the paper's design."""
        configured = Config().from_disk(DEFAULT_CONFIG)["initialize"]["components"]["edu_segmenter"]
        return {name: configured[name] for name in names if self.syntax_source == "default"}


class System:
    """Trains and runs one design. Its results are stored in the workspace, so each is made once.

    The methods that return `Predictions` give them for dev and test.
    """

    def __init__(self, workspace: Workspace, design: Design) -> None:
        self._workspace, self._design = workspace, design

    @cached_property
    def splits(self) -> dict[str, CorpusSplit]:
        return {
            split: parsed_split(self._workspace, self._design.syntax_source, split)
            for split in SPLITS
        }

    @cached_property
    def featuriser(self) -> Featuriser:
        return Featuriser(
            self._design.features, self.splits["train"].lemmas, rules=self._design.rules
        )

    @cached_property
    def _data(self) -> TrainingSet:
        return TrainingSet(self.splits["train"].sentences, self.featuriser)

    def step(self, name: str, make: Callable[[], Any]) -> Any:
        """Give this design's stored result of a step, and call `make` if there is none yet."""
        return self._workspace.step(f"{self._design}/{name}", make)

    def one_pass(self) -> Predictions:
        return self.step("one-pass", lambda: self._run(None))

    def two_passes(self, source: str = "in-sample") -> Predictions:
        """Predict with both passes. `source` says which first-pass labels pass 2 trains on."""
        return self.step(f"two-passes-{source}", lambda: self._run(self._second(source)))

    def three_passes(self) -> Predictions:
        """Predict with a third pass, which builds on pass 2 as pass 2 does on pass 1.

        Both later passes train on out-of-fold labels.
        """

        def run() -> Predictions:
            best = [candidates[0][0] for candidates in self.candidates()["train"]]
            third = self._fit("pass3", lambda: self._data.examples(best))
            return self._rerun(third, self.two_passes("out-of-fold"))

        return self.step("three-passes", run)

    def without_global_context(self, source: str) -> Predictions:
        """Predict with a pass 2 that lacks the neighbouring positions' global features.

        Those features give away what pass 1 decided at the position itself.
        """
        return self.step(
            f"no-context-{source}",
            lambda: self._rerun(self._second_without_context(source), self.one_pass()),
        )

    def given_gold_neighbours(self) -> Predictions:
        """Predict as `without_global_context` does, but from the gold boundaries elsewhere.

        This shows the most that the global features could add.
        """
        gold = {split: self.splits[split].gold() for split in HELD_OUT}
        return self.step(
            "gold-neighbours", lambda: self._rerun(self._second_without_context("gold"), gold)
        )

    def initial(self, source: str) -> list[Labels]:
        """Give the first-pass labels that pass 2 trains on: in-sample, out-of-fold or gold."""
        if source == "gold":
            return self.splits["train"].gold()

        def label() -> list[Labels]:
            crfs = [self._first()] if source == "in-sample" else self._folds("pass1", None)
            return self._data.labelled_by(crfs)

        return self.step(f"initial-{source}", label)

    def candidates(self) -> dict[str, list[list[tuple[Labels, float]]]]:
        """Give each sentence's best segmentations after pass 2. Those of train are out of fold."""

        def make() -> dict[str, Any]:
            initial = self.initial("out-of-fold")
            folds = self._folds("pass2", initial)
            segmenter = Segmenter(self.featuriser, self._first(), self._second("out-of-fold"))
            chains = {
                split: (segmenter.last_chain(e.sentence) for e in self.splits[split].sentences)
                for split in HELD_OUT
            }
            chains["train"] = (
                _chain(folds[i % FOLDS], self._data.vectors(initial, i))
                for i in range(len(initial))
            )
            return {
                split: [c.nbest(CANDIDATES) for c in split_chains]
                for split, split_chains in chains.items()
            }

        return self.step("candidates", make)

    def _first(self) -> Any:
        return self._fit("pass1", lambda: self._data.examples())

    def _second(self, source: str) -> Any:
        return self._fit(f"pass2-{source}", lambda: self._data.examples(self.initial(source)))

    def _second_without_context(self, source: str) -> Crf:
        def examples() -> Iterable[Example]:
            for vectors, gold in self._data.examples(self.initial(source)):
                yield [{n: v for n, v in vector.items() if _is_kept(n)} for vector in vectors], gold

        return self._fit(f"pass2-no-context-{source}", examples)

    def _folds(self, name: str, initial: Sequence[Labels] | None) -> list[Crf]:
        return [
            self._fit(f"{name}-fold{n}", lambda n=n: self._data.examples(initial, without_fold=n))
            for n in range(FOLDS)
        ]

    def _fit(self, name: str, examples: Callable[[], Iterable[Example]]) -> Any:
        """Give the stored CRF or classifier of this name, and train it if there is none yet."""
        learner, path = self._design.learner, f"{self._design}/{name}"
        if learner != "CRF":
            return Classifier(**self.step(name, lambda: fit_classifier(learner, examples())))
        return Crf(
            self._workspace.stored(
                f"{path}.crfsuite", lambda: fit_pass(self._design.fit, examples(), path).data
            )
        )

    def _run(self, second: Any) -> Predictions:
        segment = Segmenter(self.featuriser, self._first(), second).in_full
        return {
            split: [segment(e.sentence).final.is_boundary for e in self.splits[split].sentences]
            for split in HELD_OUT
        }

    def _rerun(self, crf: Crf, initial: Predictions) -> Predictions:
        """Run one more pass with `crf`, whose global features come from the labels `initial`."""
        return {
            split: [
                crf.label(self.featuriser(example.sentence).second_pass(labels), {}).is_boundary
                for example, labels in zip(
                    self.splits[split].sentences, initial[split], strict=True
                )
            ]
            for split in HELD_OUT
        }


def _chain(crf: Crf, vectors: Sequence[Vector]) -> Chain:
    return Chain(scores_of(vectors, crf.weights), crf.transitions, {})


def _is_kept(feature: str) -> bool:
    return not (feature.startswith(("previous.", "next.")) and "boundary_" in feature)
