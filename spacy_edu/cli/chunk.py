"""Cut texts into chunks for retrieval."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from ..chunking.chunker import Chunker, Length
from ..chunking.counting import TokenCounter, WordCounter
from ..errors import EduError
from ..formats.records.chunks import CHUNK_FORMATS, write_chunks
from . import batch, options

EXAMPLES = """
  spacy-edu chunk README.md --max-length 500
  spacy-edu chunk handbook/ --context --output chunks.jsonl
  spacy-edu chunk docs/ --max-length 80 --unit words --overlap 15 --output chunks.csv
  spacy-edu chunk docs/ --max-length 256 --tokenizer sentence-transformers/all-MiniLM-L6-v2
"""
_UNITS: dict[str, Length] = {"characters": len, "words": WordCounter()}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or -")
    group = parser.add_argument_group("chunks")
    add = group.add_argument
    add("--max-length", type=int, default=1000, metavar="N", help="the longest chunk (1000)")
    add(
        "--overlap",
        type=int,
        default=0,
        metavar="N",
        help="repeat whole blocks or EDUs, up to this length (0)",
    )
    add(
        "--no-join-sections",
        dest="join_sections",
        action="store_false",
        help="give even a short section a chunk of its own",
    )
    add(
        "--context",
        action="store_true",
        help="add text_with_context: the headings, a table's header and the text, within the limit",
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--unit", choices=list(_UNITS), default="characters", help="what is counted (characters)")
    add(
        "--tokenizer",
        metavar="NAME",
        help="count a Hugging Face model's tokens; or a folder or file",
    )
    options.add_input_options(parser)
    options.add_output_options(parser, CHUNK_FORMATS, "jsonl")
    options.add_model_options(parser, mixes_languages=True)
    batch.add_arguments(parser)


def run(args: Namespace) -> None:
    """Chunk the inputs, and write a record for each chunk."""
    files, output = options.files_and_output(args, "jsonl")
    if output.format not in CHUNK_FORMATS:
        raise EduError(f"{output.format} cannot hold chunks. Use: {', '.join(CHUNK_FORMATS)}.")
    length = TokenCounter.named(args.tokenizer) if args.tokenizer else _UNITS[args.unit]
    chunker = Chunker(args.max_length, length, args.overlap, args.join_sections, args.context)
    output = replace(output, writer=partial(write_chunks, output.format))
    batch.run(args, files, output, chunker=chunker)
