"""Adapt a model to your own annotation, or train one for another language."""

import random
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language

from ..data.document import Document
from ..errors import EduError
from ..evaluation.report import Report, evaluate_model
from ..models.catalogue import load_model
from ..pipeline.corpus import example_of
from ..pipeline.documents import segment_document, segmenter_in
from ..pipeline.loading import tokenizer_config
from ..storage.folders import require_model_folder
from . import options
from .rst_dt import part_of

EXAMPLES = """
  spacy-edu train corrected/ --output my_model
  spacy-edu train train.conllu --dev dev.conllu --output my_model
  spacy-edu train german/ --base paper --lang de --parser benepar_de2 --output de_model
"""
HELD_OUT_SHARE = 0.2


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="annotated files or folders")
    add("--output", "-o", required=True, metavar="DIR", help="the new model's folder")
    add("--base", default="default", metavar="M", help="the model to adapt (default)")
    add("--dev", metavar="PATH", help="held-out documents (a fifth of CORPUS)")
    add("--lang", metavar="L", help="the corpus's language, if it is not the base model's")
    options.add_input_options(parser)
    options.add_parser_options(parser)


def run(args: Namespace) -> None:
    if Path(args.output).is_file():
        raise EduError(f"{args.output} is a file. Name a folder for the model with --output.")
    require_model_folder(Path(args.output))
    paths = [part_of(path, "TRAINING") or path for path in args.corpus]
    documents = list(options.annotated_documents(paths, args))
    dev_path = args.dev or part_of(args.corpus[0], "TEST")
    if dev_path:
        training, held_out = documents, list(options.annotated_documents([dev_path], args))
    else:
        training, held_out = _split(documents)
    for document in (*documents, *held_out):
        document.require_edus()
    Path(args.output).mkdir(parents=True, exist_ok=True)  # fail now, not after the training

    nlp = _untrained(args)
    if held_out and nlp.config["initialize"]["components"]["edu_segmenter"]["adapt"]:
        _print_scores("before", nlp, held_out, args)
    _train(nlp, training)
    if held_out:
        _print_scores("after", nlp, held_out, args)
    else:
        print("One document is too few to hold any out. For scores, pass --dev.", file=sys.stderr)
    if len(training) < len(documents):
        print("Training again, now with the held-out documents too.", file=sys.stderr)
        nlp = _untrained(args)
        _train(nlp, documents)
    segmenter_in(nlp).to_disk(args.output)
    print(f"Saved. Use it with --model {args.output}, or as the component's model setting.")


def _split(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    count = max(1, round(len(documents) * HELD_OUT_SHARE)) if len(documents) > 1 else 0
    shuffled = random.Random(0).sample(documents, len(documents))
    return shuffled[count:], shuffled[:count]


def _untrained(args: Namespace) -> Language:
    """A pipeline from a config, as `spacy train` builds it."""
    base = load_model(args.base)
    language = args.lang or base.language
    try:
        spacy.blank(language)
    except ImportError as error:
        raise EduError(f"--lang {language} cannot be used: {error}") from error
    component = {
        "factory": "edu_segmenter",
        "model": args.base,
        "parser": options.parser_setting(args),
        "encoder_path": args.encoder_path,
    }
    fit = {"adapt": language == base.language, **asdict(base.segmenter.featuriser.settings)}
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
    documents = options.with_progress(held_out, "Evaluating")
    report = evaluate_model(
        partial(segment_document, nlp),
        documents,
        Report(),
        raw_text=not options.uses_given_trees(args),
    )
    print(f"Held-out scores {when} training\n{report}\n", flush=True)
