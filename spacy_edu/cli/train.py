"""Adapt a model to your own annotation, or train one for another language."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import cast

import spacy
from spacy.language import Language

from ..data.document import Document
from ..data.languages import ANY_LANGUAGE
from ..edu.settings import WORDS, FeatureSettings
from ..evaluation.report import Report, evaluate_model
from ..models.settings import Settings
from ..pipeline.component import EduSegmenter
from ..pipeline.corpus import example_of
from ..spacy_doc.blank import blank_pipeline, tokenizer_config
from ..spacy_doc.running import segment_document
from ..training.segmenter_model import base_choice
from . import options
from .corpora import add_corpus_arguments, training_corpus

EXAMPLES = """
  spacy-edu train corrected/ --output my_model
  spacy-edu train train.conllu --dev dev.conllu --output my_model
  spacy-edu train spanish/ --base multilingual --lang es --output es_model
  spacy-edu train german/ --base paper --lang de --parser benepar_de2 --output de_model
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    options.add_language_options(parser.add_argument)
    options.add_input_options(parser)
    options.add_parser_options(parser)


def run(args: Namespace) -> None:
    """Train a model, print its held-out scores, and save it.

    If documents were held out from the corpus for scoring, the saved model is trained again on all.
    """
    training, held_out, documents = training_corpus(args)
    nlp = _untrained(args)
    if held_out and nlp.config["initialize"]["components"]["edu_segmenter"]["adapt"]:
        _print_scores("before", nlp, held_out, args)
    _train(nlp, training)
    if held_out:
        _print_scores("after", nlp, held_out, args)
    if len(training) < len(documents):
        print("Training again, now with the held-out documents too.", file=sys.stderr)
        nlp = _untrained(args)
        _train(nlp, documents)
    cast(EduSegmenter, nlp.get_pipe("edu_segmenter")).to_disk(args.output)
    print(f"Saved. Use it with --model {args.output}, or as the component's model setting.")


def _untrained(args: Namespace) -> Language:
    """Build a pipeline that is ready for training, from a config as `spacy train` does."""
    settings = Settings(args.base or None, options.parser_setting(args), guidelines=args.guidelines)
    base = base_choice(settings, args.lang or ANY_LANGUAGE).segmenter()
    language = blank_pipeline(args.lang or base.language, splits=False).lang or ANY_LANGUAGE
    component = {
        "factory": "edu_segmenter",
        "model": settings.model,
        "parser": settings.parser,
        "encoder_path": args.encoder_path,
        "guidelines": args.guidelines,
        "commercial_only": args.commercial_only,
    }
    features = base.segmenter.featuriser.settings
    if features.feature_set == WORDS and settings.parser not in ("auto", "builtin"):
        features = (
            FeatureSettings()
        )  # with a source of constituency trees, use features that read them
    fit = {"adapt": base.language in (language, ANY_LANGUAGE), **asdict(features)}
    tokenizer = tokenizer_config(base.method.splits_glued_words)
    config = {
        "nlp": {"lang": language, "pipeline": ["edu_segmenter"], "tokenizer": tokenizer},
        "components": {"edu_segmenter": component},
        "initialize": {"components": {"edu_segmenter": fit}},
    }
    return spacy.util.get_lang_class(language).from_config(config)


def _train(nlp: Language, documents: Sequence[Document]) -> None:
    nlp.initialize(lambda: (example_of(nlp, document) for document in documents))


def _print_scores(when: str, nlp: Language, held_out: Sequence[Document], args: Namespace) -> None:
    """Score the pipeline on the held-out documents. `when` is "before" or "after" training."""
    documents = options.with_progress(held_out, "Evaluating")
    report = evaluate_model(
        partial(segment_document, nlp),
        documents,
        Report(),
        raw_text=not options.uses_given_trees(args),
    )
    print(f"Held-out scores {when} training\n{report}\n", flush=True)
