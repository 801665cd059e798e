"""The options that several commands share, and what they build."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from ..batch.worker import Job, Worker
from ..data.document import Document
from ..data.languages import ANY_LANGUAGE
from ..data.progress import progress
from ..formats.catalogue import READABLE, WRITABLE, format_by_extension
from ..io.finding import InputFile, find_files
from ..io.inputs import ReadOptions, read_files
from ..io.outputs import Output
from ..layout.structure import LAYOUTS
from ..models.rst_model import SHIPPED_PARSERS
from ..models.settings import RstSettings, Settings

Item = TypeVar("Item")


def add_input_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    formats = ", ".join(READABLE)
    add("--from", dest="source", metavar="FORMAT", help=f"{formats} (by extension or content)")
    add("--column", help="the column or JSON field that holds the text (text)")
    add("--encoding", help="such as cp1251 (detected)")
    add("--trees", metavar="PATH", help="Penn Treebank files, named like the documents")


def add_output_options(
    parser: ArgumentParser, formats: Sequence[str] = WRITABLE, usual: str = "edus"
) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--to", metavar="FORMAT", help=f"{', '.join(formats)} (by the extension, or {usual})")
    add("--output", "-o", metavar="PATH", help="a file, or a folder if it has no extension")
    parser.set_defaults(relations=None)
    if "rs3" in formats:
        add("--relations", metavar="FILE", help="for rs3: a .rel list, or an rs3 file to copy from")
    add("--force", action="store_true", help="replace earlier output that was changed since")


def add_model_options(parser: ArgumentParser, *, parses: bool = False) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", metavar="M", help="default, accurate, fast, paper, multilingual or a folder")
    if parses:
        add("--rst-model", metavar="M", help="the discourse parser, or its folder (default)")
    add_language_options(add)
    add("--threshold", type=float, metavar="T", help="0 to 1; higher gives coarser units")
    add(
        "--layout",
        metavar="L",
        help=f"how blocks are found: {', '.join(LAYOUTS)} (the model's own)",
    )
    add_parser_options(parser)


def add_language_options(add: Callable[..., object]) -> None:
    add("--lang", metavar="L", help="the texts' language, such as de or zh (the model's own)")
    add("--guidelines", metavar="G", help="for multilingual: a corpus's name (the language's own)")


def add_parser_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("parser and encoder").add_argument
    add("--parser", metavar="P", help="a benepar model or its folder (the model's own)")
    add("--encoder-path", metavar="DIR", help="a folder with the pretrained encoder (the hub)")


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(args.source, args.column, args.encoding, args.trees)


def files_and_output(
    args: Namespace, usual_format: str = "edus", *, annotated: bool = False
) -> tuple[list[InputFile], Output]:
    """What to read, less this command's own earlier output, and where to write."""
    output = Output.at(args.output, args.to, args.relations, usual_format, force=args.force)
    files = find_files(args.inputs, args.source, annotated=annotated, is_output=output.recogniser())
    return files, output.sparing([*files, *side_inputs(args)])


def side_inputs(args: Namespace) -> list[InputFile]:
    """The files that options name."""
    files = find_files([args.trees], "ptb") if args.trees else []
    relations = getattr(args, "relations", None)
    return [*files, *([InputFile(Path(relations))] if relations else [])]


def annotated_documents(paths: Sequence[str | Path], args: Namespace) -> Iterator[Document]:
    files = find_files(paths, args.source, annotated=True)
    return (document for _, document in read_files(files, read_options(args)))


def parser_setting(args: Namespace, files: Sequence[InputFile] = ()) -> str:
    """Trees are used where the user brought them for that purpose."""
    are_trees = files and all(format_by_extension(file.path) == "ptb" for file in files)
    brings_trees = getattr(args, "trees", None) or getattr(args, "source", None) == "ptb"
    return str(args.parser or ("doc" if brings_trees or are_trees else "auto"))


def uses_given_trees(args: Namespace) -> bool:
    """Raw text has none, so it cannot be scored then."""
    return parser_setting(args) == "doc"


def settings(args: Namespace, files: Sequence[InputFile] = ()) -> Settings:
    return Settings(
        model=args.model or "default",
        parser=parser_setting(args, files),
        threshold=args.threshold,
        encoder_path=args.encoder_path,
        layout=args.layout,
        guidelines=args.guidelines,
    )


def rst_settings(args: Namespace) -> RstSettings:
    own = args.model if args.model in SHIPPED_PARSERS else "default"
    return RstSettings(args.rst_model or own, args.encoder_path, args.layout or "auto")


def worker(args: Namespace) -> Worker:
    """Make a worker that segments with the model that the options name."""
    return Worker(Job(settings(args), language=args.lang or ANY_LANGUAGE))


def with_progress(items: Iterable[Item], title: str) -> Iterator[Item]:
    """A count on standard error, once the work has gone on long enough to wonder about."""
    yield from progress(items, title, unit="doc", delay=10)
