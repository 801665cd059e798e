"""From annotated Docs to a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from spacy.tokens import Doc

from ..encoding.encoder import Encoder
from ..encoding.rules import ReadingRules
from ..errors import EduError
from ..models.catalogue import load_model
from ..models.model import Model
from ..models.networks import load_analyser
from ..segmenter.passes import Featuriser
from ..segmenter.settings import FeatureRules, FeatureSettings, FitSettings
from ..spacy_doc.words import Words
from ..syntax.sources import NO_SYNTAX
from ..training.crfs import GoldPassage, fit_crfs
from .runtime import Runtime


@dataclass(frozen=True)
class TrainingPlan:
    features: FeatureSettings
    fit: FitSettings
    # Whether to build on the component's model, rather than only borrow its encoder.
    adapt: bool
    encoder: Encoder | None
    # Choices that differ from those of the component's model.
    method: Mapping[str, str]
    rules: FeatureRules


def train_model(docs: Sequence[Doc], plan: TrainingPlan, runtime: Runtime) -> Model:
    corpus = gold_passages(docs, runtime)
    if plan.adapt and plan.encoder is not None:
        raise EduError("An adapted model keeps its encoder. To change it, set adapt to false.")
    start = runtime.model if plan.adapt else _starting_point(plan, runtime)
    encoder, parser = start.encoder, runtime.outside_parser(start.outside_parser)
    method = replace(start.method, **cast(Any, plan.method))
    features = replace(plan.features, evidence=plan.features.evidence and encoder is not None)
    rules = replace(plan.rules, spelling=start.rules.spelling)
    featuriser = Featuriser(features, {}, start.segmenter if plan.adapt else None, rules)
    analyser = load_analyser(
        encoder,
        parser,
        start.rules,
        method,
        runtime.hardware,
        gives_evidence=featuriser.needs_evidence,
    )
    fitted = fit_crfs(corpus, featuriser, plan.fit, analyser, encoder)
    segmenter = replace(fitted, scoring=start.segmenter.scoring)
    return Model(start.language, segmenter, encoder, parser, start.rules, method)


def gold_passages(docs: Sequence[Doc], runtime: Runtime) -> list[GoldPassage]:
    """The Docs that have words. Words that no EDU covers count as a unit of their own."""
    corpus, key = [words for words in map(Words, docs) if len(words)], runtime.settings.spans_key
    _require_edus(corpus, key)
    return [
        GoldPassage(
            runtime.passage(words),
            {words.at_or_after(i) for edu in words.doc.spans[key] for i in (edu.start, edu.end)},
            [words.doc[i].lemma_ for i in words.tokens],
        )
        for words in corpus
    ]


def _require_edus(corpus: Sequence[Words], key: str) -> None:
    bare = [number for number, words in enumerate(corpus, 1) if not words.doc.spans.get(key)]
    if bare or not corpus:
        which = f"Training document {bare[0]}" if len(bare) < len(corpus) else "The training data"
        raise EduError(
            f"{which} has no EDUs in doc.spans[{key!r}]. Put them there, or convert annotated "
            "files with `spacy-edu convert FILES --to spacy`. Read them with the "
            "spacy_edu.Corpus.v1 reader: spaCy's max_length and --gold-preproc drop spans."
        )


def _starting_point(plan: TrainingPlan, runtime: Runtime) -> Model:
    """The model that the settings name, with the encoder and language of the one to be trained."""
    named, encoder = load_model(runtime.settings.model, plan.encoder), plan.encoder
    if encoder is None and named.language == runtime.language:
        encoder = named.encoder
    needs_parser = plan.method.get("syntax") != NO_SYNTAX
    if encoder is None and needs_parser and runtime.settings.parser in ("auto", "builtin"):
        raise EduError(
            f"The built-in parser is for {named.language!r} only. To train for "
            f"{runtime.language!r}, set parser (--parser) to a benepar model for that language."
        )
    rules = encoder.rules if encoder else ReadingRules()
    return replace(
        named, language=runtime.language, encoder=encoder, outside_parser=None, rules=rules
    )
