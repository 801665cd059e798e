"""Write existing annotation in another format, without a model."""

from argparse import ArgumentParser, Namespace

from ..errors import EduError
from ..formats.files.inputs import read_files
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
    documents = read_files(files, options.read_options(args), keeps_masked=output.keeps_masked)
    output.write(options.with_progress(documents, "Converting"))
