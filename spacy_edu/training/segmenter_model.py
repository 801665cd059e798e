"""Trains a segmenter's model on an annotated corpus: chooses what to start from, then fits it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from ..edu.passes import Featuriser
from ..edu.settings import FeatureRules, FeatureSettings, FitSettings
from ..edu.syntax.sources import NO_SYNTAX
from ..encoding.encoder import Encoder
from ..encoding.rules import ReadingRules
from ..errors import EduError
from ..models.model import Model
from ..models.resolve import Choice, resolve
from ..models.settings import Settings
from ..models.stages import Hardware, benepar_model_in_use, load_syntax_analyser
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
    start: Model,
    settings: Settings,
    device: str,
    tokeniser_for: Callable[[str, bool], Callable[[str], list[str]]],
) -> Model:
    """Train a model, from the one to adapt or else from what `starting_point` gives.

    `tokeniser_for` makes a tokeniser, given a language and whether to split glued words.
    """
    if plan.adapt and plan.encoder is not None:
        raise EduError("An adapted model keeps its encoder. To change it, set adapt to false.")
    encoder, benepar_model = start.encoder, benepar_model_in_use(start.benepar_model, settings)
    method = replace(start.method, **cast(Any, plan.method))
    adapted, rules = start.segmenter if plan.adapt else None, plan.rules
    if adapted and encoder and method.guidelines and plan.tunes_encoder:
        tokenise = tokeniser_for(start.language, method.splits_glued_words)
        if tuned := tuned_encoder(
            encoder, method.guidelines, corpus, tokenise, settings.encoder_path
        ):
            # The model's CRFs were fitted to the old encoder's evidence.
            encoder, adapted, rules = tuned, None, start.segmenter.featuriser.rules
    features = replace(plan.features, evidence=plan.features.evidence and encoder is not None)
    featuriser = Featuriser(features, {}, adapted, replace(rules, spelling=start.rules.spelling))
    analyser = load_syntax_analyser(
        encoder,
        benepar_model,
        start.rules,
        method,
        Hardware(device, settings.encoder_path),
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

    A single model lends its design to any language. So does "default", if none is named and the
    settings bring constituency trees for the language.
    """
    design = resolve(settings.model, guidelines=settings.guidelines)
    is_left_to_language = settings.model is None and settings.parser in ("auto", "builtin")
    if design.family or is_left_to_language:
        return resolve(settings.model, language, guidelines=settings.guidelines)
    return design


def starting_point(plan: TrainingPlan, settings: Settings, language: str) -> Model:
    """Load the model that the settings name, with the encoder and language of the new model."""
    encoder = plan.encoder
    has_syntax_source = settings.parser not in ("auto", "builtin")
    named = base_choice(settings, language).segmenter(encoder)
    if encoder is None and named.language == language:
        encoder = named.encoder
    needs_syntax = plan.method.get("syntax") != NO_SYNTAX
    if encoder is None and needs_syntax and not has_syntax_source:
        raise EduError(
            f"The built-in parser is for {named.language!r} only. To train for "
            f"{language!r}, set parser (--parser) to a benepar model for that language, "
            'or start from the model "multilingual".'
        )
    rules = encoder.rules if encoder else ReadingRules()
    return replace(named, language=language, encoder=encoder, benepar_model=None, rules=rules)
