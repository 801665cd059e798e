"""Build a discourse tree for each text."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ..errors import EduError
from ..formats.catalogue import CONNECTIVE_FORMATS, TREE_FORMATS
from . import batch, options

EXAMPLES = """
  spacy-edu parse story.txt
  spacy-edu parse story.txt --output story.html
  spacy-edu parse texts/ --to rs3 --output for_rstweb/
  spacy-edu parse begun.rs3 --keep-tree --output finished.rs3
  spacy-edu parse corpus.jsonl --output trees.jsonl --jobs 8
  spacy-edu parse mixed/ --lang auto --output trees.jsonl
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="files, folders, or -")
    add("--resegment", action="store_true", help="replace the input's own EDUs, if it has any")
    add("--keep-tree", action="store_true", help="keep the input's nodes, and attach the rest")
    options.add_connectives_option(parser, "add connectives (as jsonl); in rs4, as signals")
    options.add_input_options(parser)
    options.add_output_options(parser, TREE_FORMATS, "dis")
    options.add_model_options(parser, parses=True, mixes_languages=True)
    batch.add_arguments(parser)


def run(args: Namespace) -> None:
    """Parse the inputs, segmenting those that have no EDUs, and write their discourse trees."""
    if args.keep_tree and args.resegment:
        raise EduError(
            "--keep-tree needs the input's EDUs, which --resegment replaces. Pass only one of them."
        )
    connectives = options.connective_settings(args)
    files, output = options.files_and_output(args, "jsonl" if connectives else "dis")
    if connectives:
        formats = [name for name in TREE_FORMATS if name in (*CONNECTIVE_FORMATS, "rs4")]
        options.require_place_for_connectives(output, formats)
    if output.format not in TREE_FORMATS:
        raise EduError(f"{output.format} cannot hold trees. Use: {', '.join(TREE_FORMATS)}.")
    settings = replace(options.rst_settings(args), keep_tree=args.keep_tree)
    batch.run(
        args, files, output, rst=settings, keeps_edus=not args.resegment, connectives=connectives
    )
