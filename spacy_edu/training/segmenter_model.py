"""Trains a segmenter's model on an annotated corpus: chooses what to start from, then fits it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from ..data.languages import ANY_LANGUAGE
from ..edu.passes import Featuriser
from ..edu.settings import FeatureRules, FeatureSettings, FitSettings
from ..edu.syntax.sources import NO_SYNTAX
from ..encoding.encoder import Encoder
from ..encoding.rules import ReadingRules
from ..errors import EduError
from ..models.catalogue import Choice
from ..models.model import Model
from ..models.networks import load_syntax_analyser
from ..models.runtime import SegmenterRuntime
from ..models.settings import Settings
from .crfs import GoldPassage, fit_crfs
from .tuning import tuned_encoder


@dataclass(frozen=True)
class TrainingPlan:
    """The settings of a segmenter's training, as the component's `initialize` gets them."""

    features: FeatureSettings
    fit: FitSettings
    # Whether to build on the component's model, rather than only borrow its encoder.
    adapt: bool
    encoder: Encoder | None
    # The fields of `Method` that are to differ from those of the component's model.
    method: Mapping[str, str]
    rules: FeatureRules
    tunes_encoder: bool


def train_model(
    corpus: Sequence[GoldPassage],
    plan: TrainingPlan,
    runtime: SegmenterRuntime,
    tokeniser_for: Callable[[str, bool], Callable[[str], list[str]]],
) -> Model:
    """Train a model, starting from the one that `runtime` has or names.

    `tokeniser_for` makes a tokeniser, given a language and whether to split glued words.
    """
    if plan.adapt and plan.encoder is not None:
        raise EduError("An adapted model keeps its encoder. To change it, set adapt to false.")
    start = runtime.model if plan.adapt else _starting_point(plan, runtime)
    encoder, benepar_model = start.encoder, runtime.benepar_model(start.benepar_model)
    method = replace(start.method, **cast(Any, plan.method))
    adapted, rules = start.segmenter if plan.adapt else None, plan.rules
    if adapted and encoder and method.guidelines and plan.tunes_encoder:
        tokenise = tokeniser_for(start.language, method.splits_glued_words)
        path = runtime.hardware.encoder_path
        if tuned := tuned_encoder(encoder, method.guidelines, corpus, tokenise, path):
            # The model's CRFs were fitted to the old encoder's evidence.
            encoder, adapted, rules = tuned, None, start.segmenter.featuriser.rules
    features = replace(plan.features, evidence=plan.features.evidence and encoder is not None)
    featuriser = Featuriser(features, {}, adapted, replace(rules, spelling=start.rules.spelling))
    analyser = load_syntax_analyser(
        encoder,
        benepar_model,
        start.rules,
        method,
        runtime.hardware,
        gives_evidence=featuriser.needs_evidence,
        benepar_language=start.language,
    )
    fitted = fit_crfs(corpus, featuriser, plan.fit, analyser, encoder)
    segmenter = replace(fitted, scoring=start.segmenter.scoring)
    model = Model(start.language, segmenter, encoder, benepar_model, start.rules, method)
    inherited = start.fitted_documents if adapted else frozenset()
    if inherited is None:
        return model
    return replace(model, fitted_documents=inherited | {gold.fingerprint for gold in corpus})


def base_choice(settings: Settings, language: str) -> Choice:
    """Choose the model that training starts from.

    "default" in another language usually means the multilingual model. If the settings bring
    constituency trees for that language, it means the English model, of which only the design is
    used.
    """
    lends_design = settings.model == "default" and settings.parser not in ("auto", "builtin")
    return settings.choice(ANY_LANGUAGE if lends_design else language)


def _starting_point(plan: TrainingPlan, runtime: SegmenterRuntime) -> Model:
    """Load the model that the settings name, with the encoder and language of the new model."""
    settings, encoder = runtime.settings, plan.encoder
    has_syntax_source = settings.parser not in ("auto", "builtin")
    named = base_choice(settings, runtime.language).load(encoder)
    if encoder is None and named.language == runtime.language:
        encoder = named.encoder
    needs_syntax = plan.method.get("syntax") != NO_SYNTAX
    if encoder is None and needs_syntax and not has_syntax_source:
        raise EduError(
            f"The built-in parser is for {named.language!r} only. To train for "
            f"{runtime.language!r}, set parser (--parser) to a benepar model for that language, "
            'or start from the model "multilingual".'
        )
    rules = encoder.rules if encoder else ReadingRules()
    return replace(
        named, language=runtime.language, encoder=encoder, benepar_model=None, rules=rules
    )
