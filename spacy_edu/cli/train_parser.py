"""Train the discourse parser on your own RST trees, with the relations that they use."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ..data.document import Document
from ..data.languages import ANY_LANGUAGE, ENGLISH
from ..errors import EduError, require_torch, some_of, warn
from ..models.resolve import Task
from ..models.rst_model import RstModel
from ..models.settings import RstSettings
from ..run.engine import Engine
from ..run.job import Job
from ..spacy_doc.blank import OffsetTokenizer
from ..storage.folders import write_folder
from ..training.rst_adapting import MOST_EPOCHS, USUAL_EPOCHS, adapted_parser, require_language_of
from ..training.rst_examples import rst_examples
from ..training.rst_scores import print_rst_scores
from . import options
from .corpora import add_corpus_arguments, training_corpus

EXAMPLES = """
  spacy-edu train-parser corrected/ --output my_parser
  spacy-edu train-parser train/ --dev dev/ --epochs 12 --output my_parser
  spacy-edu train-parser spanish/ --base multilingual --lang es --output es_parser
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add = parser.add_argument
    add(
        "--epochs",
        type=float,
        default=USUAL_EPOCHS,
        metavar="N",
        help=f"passes over the corpus ({USUAL_EPOCHS})",
    )
    add("--encoder-path", metavar="DIR", help="a folder with the pretrained encoder (the hub)")
    options.add_language_options(add)
    options.add_input_options(parser)


def run(args: Namespace) -> None:
    """Train a discourse parser, print its held-out scores before and after, and save it."""
    if not 0 < args.epochs <= MOST_EPOCHS:
        raise EduError(
            f"--epochs must lie above 0 and be at most {MOST_EPOCHS}, got {args.epochs:g}."
        )
    require_torch("train-parser")
    settings = RstSettings(
        args.base or None,
        args.encoder_path,
        guidelines=args.guidelines,
        commercial_only=args.commercial_only,
    )
    base = Engine(Job(language=args.lang or ANY_LANGUAGE, task=Task.PARSE, rst=settings)).parser
    start, output = base.for_language(args.lang or base.language), Path(args.output)
    training, held_out, everything = training_corpus(args, _with_trees)
    require_language_of(start, everything)
    language = ENGLISH if start.language == ANY_LANGUAGE else start.language
    tokenise = OffsetTokenizer(language, splits=True)

    def fitted(documents: Sequence[Document]) -> RstModel:
        examples = rst_examples(documents, tokenise)
        model = adapted_parser(start, examples, args.epochs, None, args.encoder_path, output)
        write_folder(output, model.stored)
        return model

    print_rst_scores("Held-out scores before training", base, held_out, tokenise, args.encoder_path)
    print_rst_scores(
        "Held-out scores after training", fitted(training), held_out, tokenise, args.encoder_path
    )
    if len(training) < len(everything):
        print("Training again, now with the held-out documents too.", file=sys.stderr)
        fitted(everything)
    print(f"Saved. Use it with --rst-model {output}, or as the rst_parser's model setting.")


def _with_trees(documents: Sequence[Document]) -> list[Document]:
    """Keep the documents that have a discourse tree, and warn of the others."""
    bare = [document.place for document in documents if not document.rst_tree]
    if len(bare) == len(documents):
        raise EduError(
            f"{some_of(bare) or 'The corpus'}: no discourse tree was found. Use rs3, rs4, dis or "
            "rsd files in which units are linked."
        )
    if bare:
        warn(f"Left out, as they have no tree: {some_of(bare)}.")
    return [document for document in documents if document.rst_tree]
