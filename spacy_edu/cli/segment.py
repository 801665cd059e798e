"""Cut texts into EDUs."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..document import Document
from ..formats.inputs import InputFile, find_files, read_files
from ..pipeline.documents import segment_document
from . import options

EXAMPLES = """
  spacy-edu segment story.txt
  echo "We left because it rained." | spacy-edu segment -
  spacy-edu segment texts/ --to rs3 --output for_rstweb/
  spacy-edu segment reviews.csv --column review --output edus.csv
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or -")
    options.add_input_options(parser)
    options.add_output_options(parser)
    options.add_model_options(parser)


def run(args: Namespace) -> None:
    files = find_files(args.inputs, args.source)
    output = options.output_for(args, files)
    nlp = options.pipeline(args, files)
    documents = options.with_progress(read_files(files, options.read_options(args)), "Segmenting")

    def segmented() -> Iterator[tuple[InputFile, Document]]:
        for file, document in documents:
            # Otherwise the vocabulary grows with the corpus. A Doc is written within its zone.
            with nlp.memory_zone():
                yield file, segment_document(nlp, document, with_trees=output.format == "merge")

    output.write(segmented())
