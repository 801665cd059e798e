"""Train the discourse parser on your own RST trees, with the relations that they use."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ..data.document import Document
from ..data.languages import ANY_LANGUAGE, ENGLISH
from ..encoding.encoder import Encoder
from ..errors import EduError, require_torch, some_of, warn
from ..models.catalogue import MULTILINGUAL, Choice, load_encoder
from ..models.rst_model import RstModel
from ..models.rst_runtime import RstRuntime
from ..models.settings import RstSettings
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
    start, language = _start(args)
    training, held_out, everything = training_corpus(args, _with_trees)
    tokenise = OffsetTokenizer(ENGLISH if language == ANY_LANGUAGE else language, splits=True)
    output = Path(args.output)

    def running(model: RstModel) -> RstRuntime:
        return RstRuntime(RstSettings(args.base, args.encoder_path), language, model)

    def fitted(documents: Sequence[Document]) -> RstRuntime:
        examples, path = rst_examples(documents, tokenise), args.encoder_path
        model = adapted_parser(start, language, examples, args.epochs, None, path, output)
        write_folder(output, model.stored)
        return running(model)

    if isinstance(start, RstModel):
        require_language_of(start, everything)
        print_rst_scores("Held-out scores before training", running(start), held_out, tokenise)
    print_rst_scores("Held-out scores after training", fitted(training), held_out, tokenise)
    if len(training) < len(everything):
        print("Training again, now with the held-out documents too.", file=sys.stderr)
        fitted(everything)
    print(f"Saved. Use it with --rst-model {output}, or as the rst_parser's model setting.")


def _start(args: Namespace) -> tuple[RstModel | Encoder, str]:
    """Give the parser or the encoder to start from, and the language that the result is for."""
    language = args.lang or ANY_LANGUAGE
    if Choice(args.base, language).is_shipped_family:
        return load_encoder(MULTILINGUAL), language
    base = RstRuntime(RstSettings(args.base, guidelines=args.guidelines), language).model
    return base, args.lang or base.language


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
