"""Cut texts into EDUs."""

from argparse import ArgumentParser, Namespace

from ..errors import EduError
from ..formats.catalogue import CONNECTIVE_FORMATS
from ..spacy_doc.nbest import check_count
from . import batch, live, options

EXAMPLES = """
  spacy-edu segment story.txt
  echo "We left because it rained." | spacy-edu segment -
  spacy-edu segment texts/ --to rs3 --output for_rstweb/
  spacy-edu segment reviews.csv --column review --output edus.csv
  spacy-edu segment story.txt --nbest 5
  spacy-edu segment terms.txt --connectives --output terms.html
  my-recogniser | spacy-edu segment - --stream
  spacy-edu segment corpus/ --output out/ --jobs 8 --keep-going
"""


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or -")
    command.add_argument(
        "--nbest", type=int, metavar="N", help="add each sentence's N likeliest cuts (as jsonl)"
    )
    options.add_connectives_option(command, "add connectives, with senses and arguments (as jsonl)")
    command.add_argument(
        "--stream", action="store_true", help="print each unit of - as soon as it is final"
    )
    options.add_input_options(command)
    options.add_output_options(command)
    options.add_model_options(command, mixes_languages=True)
    batch.add_arguments(command)


def run(args: Namespace) -> None:
    if args.stream:
        live.run(args)
        return
    connectives = options.connective_settings(args)
    usual = "edus" if args.nbest is None and not connectives else "jsonl"
    files, output = options.files_and_output(args, usual)
    if connectives:
        options.require_place_for_connectives(output, CONNECTIVE_FORMATS)
    if args.nbest is not None:
        check_count(args.nbest)
        if output.format != "jsonl":
            raise EduError(f"{output.format} has no place for --nbest. Pass --to jsonl.")
    batch.run(args, files, output, args.nbest, connectives=connectives)
