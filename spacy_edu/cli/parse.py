"""Build a discourse tree for each English text."""

from argparse import ArgumentParser, Namespace

from ..errors import EduError
from ..formats.catalogue import TREE_FORMATS
from . import batch, options

EXAMPLES = """
  spacy-edu parse story.txt
  spacy-edu parse story.txt --output story.html
  spacy-edu parse texts/ --to rs3 --output for_rstweb/
  spacy-edu parse corpus.jsonl --output trees.jsonl --jobs 8
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="files, folders, or -")
    add("--resegment", action="store_true", help="replace the input's own EDUs, if it has any")
    options.add_input_options(parser)
    options.add_output_options(parser, TREE_FORMATS, "dis")
    options.add_model_options(parser, parses=True)
    batch.add_arguments(parser)


def run(args: Namespace) -> None:
    files, output = options.files_and_output(args, "dis")
    if output.format not in TREE_FORMATS:
        raise EduError(f"{output.format} cannot hold trees. Use: {', '.join(TREE_FORMATS)}.")
    batch.run(args, files, output, rst=options.rst_settings(args), keeps_edus=not args.resegment)
