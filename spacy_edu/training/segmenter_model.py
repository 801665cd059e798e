"""Trains a segmenter's model on an annotated corpus: chooses what to start from, then fits it."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from ..data.ancestry import Ancestry
from ..edu.passes import Featuriser
from ..edu.settings import FeatureRules, FeatureSettings, FitSettings
from ..edu.syntax.sources import NO_SYNTAX
from ..encoding.encoder import Encoder
from ..encoding.rules import ReadingRules
from ..errors import EduError, require_torch
from ..models.model import Model
from ..models.resolve import Choice, resolve
from ..models.settings import Settings
from ..models.stages import Hardware, benepar_model_in_use, load_syntax_analyser
from .crfs import GoldPassage, fit_crfs
from .reserve import reserved_names
from .sentences import Tokenise
from .untagged import untagged_sentences

LEAST_DOCUMENTS, LEAST_WORDS = 5, 3000
_MOST_EPOCHS, _MOST_WORDS_READ = 4, 100_000
_RESERVED_SHARE = 0.1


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


def tuned_encoder(
    encoder: Encoder,
    guidelines: str,
    corpus: Sequence[GoldPassage],
    tokenise: Tokenise,
    encoder_path: str | None,
) -> Encoder | None:
    """Train the encoder further on a corpus. Give None if the corpus is too small for that.

    The head for `guidelines` is the one trained. A tenth of the documents is reserved for the CRFs.
    """
    unseen = {gold.fingerprint for gold in corpus} - encoder.learnt_documents
    reserved = reserved_names(unseen, _RESERVED_SHARE)
    learnt = [gold for gold in corpus if gold.fingerprint not in reserved]
    words = sum(len(gold.passage.words) for gold in learnt)
    if len(unseen) < LEAST_DOCUMENTS or words < LEAST_WORDS or not encoder.pretrained:
        print(
            f"Only the CRFs are fitted. With {LEAST_DOCUMENTS} new documents and {LEAST_WORDS} "
            "words, the encoder is trained too.",
            file=sys.stderr,
        )
        return None
    require_torch("Training the encoder")
    from .curriculum import Curriculum
    from .loop import train_network
    from .recipe import Recipe, new_network
    from .saving import network_to_files

    recipe = Recipe.continuing(
        encoder,
        epochs=min(_MOST_EPOCHS, _MOST_WORDS_READ / words),
        learning_rate=0.0005,
        head_learning_rate=0.0005,
        dropout=0.0,
        masked_share=0.03,
        encoder_path=encoder_path,
    )
    network = new_network(recipe, [], encoder)
    curriculum = Curriculum(recipe, network.tokenizer, tokenise, encoder.heads.index(guidelines))
    batches = curriculum.batches(list(map(untagged_sentences, learnt)), [])
    train_network(network, batches, recipe, None, lambda stage: None)
    fingerprints = encoder.learnt_documents | {gold.fingerprint for gold in learnt}
    ancestry = encoder.ancestry | Ancestry.of_fingerprints(fingerprints)
    return Encoder.from_files(network_to_files(network, encoder.pretrained, fingerprints, ancestry))
