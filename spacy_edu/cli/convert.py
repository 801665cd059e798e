"""Write existing annotation in another format, without a model."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..data.document import Document
from ..errors import EduError, outcome
from ..formats.files.faults import FaultLog
from ..formats.files.finding import InputFile
from ..formats.files.inputs import read_files
from ..formats.files.outputs import Output
from . import options

EXAMPLES = """
  spacy-edu convert annotated.rs3 --to edus
  spacy-edu convert RSTtrees-WSJ-main-1.0/TEST --output test.spacy
"""


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or -")
    options.add_input_options(command)
    options.add_output_options(command)


def run(args: Namespace) -> None:
    files, output = options.files_and_output(args, annotated=True)
    if args.to is None and (output.path is None or output.is_folder):
        raise EduError("convert needs a format. Pass one, such as --to edus.")
    faults = FaultLog()
    reading = options.read_options(args, faults)
    documents = read_files(files, reading, keeps_masked=output.keeps_masked)
    documents = _annotated(documents, output, faults)
    replace(output, faults=faults).write(options.with_progress(documents, "Converting"))
    faults.raise_if_any("written")


def _annotated(
    documents: Iterable[tuple[InputFile, Document]], output: Output, faults: FaultLog
) -> Iterator[tuple[InputFile, Document]]:
    """Pass on the documents that have EDUs, and report each file that has others."""
    reported = None
    for file, document in documents:
        if not isinstance(error := outcome(output.require_annotation, document), EduError):
            yield file, document
        elif file != reported:
            reported = file
            faults.handle(error, file)
