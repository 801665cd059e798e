"""Declares the options that several commands share, and builds objects from their values."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ..data.detecting import DETECTED
from ..data.document import Document
from ..data.progress import progress
from ..errors import EduError
from ..formats.catalogue import READABLE, WRITABLE, format_by_extension
from ..formats.files.faults import FaultLog
from ..formats.files.finding import InputFile, find_files
from ..formats.files.inputs import ReadOptions, find_syntax_files, read_files
from ..formats.files.outputs import Output
from ..layout.structure import LAYOUTS
from ..models.resolve import SHIPPED_SEGMENTERS
from ..models.settings import ConnectiveSettings, RstSettings, Settings
from ..spacy_doc.blank import language_code

Item = TypeVar("Item")


def add_input_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("input").add_argument
    formats = ", ".join(READABLE)
    add("--from", dest="source", metavar="FORMAT", help=f"{formats} (by extension or content)")
    add("--column", help="the column or JSON field that holds the text (text)")
    add("--encoding", help="such as cp1251 (detected)")
    add("--trees", metavar="PATH", help="Penn Treebank files, named like the documents")


def add_output_options(
    command: ArgumentParser, formats: Sequence[str] = WRITABLE, usual: str = "edus"
) -> None:
    """Declare where and how to write. `usual` is the format if nothing else names one."""
    add = command.add_argument_group("output").add_argument
    add("--to", metavar="FORMAT", help=f"{', '.join(formats)} (by the extension, or {usual})")
    add("--output", "-o", metavar="PATH", help="a file, or a folder if it has no extension")
    command.set_defaults(relations=None)
    if "rs3" in formats:
        add("--relations", metavar="FILE", help="for rs3: a .rel list, or an rs3 file to copy from")
    add_force_option(add)


def add_force_option(add: Callable[..., object]) -> None:
    add("--force", action="store_true", help="set aside a corrected output, and write it anew")


def add_model_options(
    command: ArgumentParser, *, parses: bool = False, mixes_languages: bool = False
) -> None:
    """Declare the segmenter's options, and with `parses` the discourse parser's too."""
    add = command.add_argument_group("model").add_argument
    models = ", ".join(SHIPPED_SEGMENTERS)
    add("--model", metavar="M", help=f"{models} or a folder (by the language)")
    if parses:
        add(
            "--rst-model",
            metavar="M",
            help="the discourse parser, or its folder (by --model and the language)",
        )
    add_language_options(add, mixes=mixes_languages)
    add("--threshold", type=float, metavar="T", help="0 to 1; higher gives coarser units")
    add(
        "--layout",
        metavar="L",
        help=f"how blocks are found: {', '.join(LAYOUTS)} (the model's own)",
    )
    add_parser_options(command)


def add_connectives_option(command: ArgumentParser, purpose: str) -> None:
    command.add_argument("--connectives", action="store_true", help=purpose)
    command.add_argument(
        "--connectives-model", metavar="DIR", help="a trained finder (the shipped one, for English)"
    )


def add_language_options(add: Callable[..., object], *, mixes: bool = False) -> None:
    """Declare the options that choose among models. `mixes` allows --lang auto."""

    def language(given: str) -> str:
        if given == DETECTED and not mixes:
            raise ArgumentTypeError("auto is for segment, chunk and parse. Name one language.")
        return given if given == DETECTED else language_code(given)

    each = "; auto finds each text's" if mixes else ""
    described = f"the texts' language, such as de or pt-BR{each} (the model's own)"
    add("--lang", type=language, metavar="L", help=described)
    add("--guidelines", metavar="G", help="for multilingual: a corpus's name (the language's own)")
    add(
        "--commercial-only",
        action="store_true",
        help="refuse a model that is not for commercial use",
    )


def add_parser_options(command: ArgumentParser) -> None:
    """Declare where the constituency parser and the encoder come from."""
    add = command.add_argument_group("constituency parser and encoder").add_argument
    add("--parser", metavar="P", help="a benepar model or its folder (the model's own)")
    add("--encoder-path", metavar="DIR", help="a folder with the pretrained encoder (the hub)")


def read_options(args: Namespace, faults: FaultLog | None = None) -> ReadOptions:
    """Say how to read the inputs. Without `faults`, any bad record or file stops the command."""
    reading = ReadOptions(args.source, args.column, args.encoding, args.trees)
    if faults is None:
        return reading
    return replace(reading, on_fault=faults.on_fault, on_fault_in_folder=faults.report)


def files_and_output(
    args: Namespace, usual_format: str = "edus", *, annotated: bool = False
) -> tuple[list[InputFile], Output]:
    """Give the files to read, less the command's earlier output, and where to write."""
    output = Output.at(args.output, args.to, args.relations, usual_format, force=args.force)
    output = replace(output, command=args.command)
    files = find_files(args.inputs, args.source, annotated=annotated, is_output=output.recogniser())
    return files, output.sparing([*files, *side_inputs(args)])


def side_inputs(args: Namespace) -> list[InputFile]:
    """List the files that --trees and --relations name."""
    files = find_syntax_files(args.trees)
    relations = getattr(args, "relations", None)
    return [*files, *([InputFile(Path(relations))] if relations else [])]


def annotated_documents(paths: Sequence[str | Path], args: Namespace) -> Iterator[Document]:
    """Read documents. In a folder, only the formats that can hold EDUs count."""
    files = find_files(paths, args.source, annotated=True)
    return (document for _, document in read_files(files, read_options(args)))


def parser_setting(args: Namespace, files: Sequence[InputFile] = ()) -> str:
    """Give the `parser` setting. It is "doc" if the user has brought constituency trees."""
    are_trees = files and all(format_by_extension(file.path) == "ptb" for file in files)
    brings_trees = getattr(args, "trees", None) or getattr(args, "source", None) == "ptb"
    return str(args.parser or ("doc" if brings_trees or are_trees else "auto"))


def uses_given_trees(args: Namespace) -> bool:
    """Tell whether the constituency trees come with the documents. Raw text then has no score."""
    return parser_setting(args) == "doc"


def settings(args: Namespace, files: Sequence[InputFile] = ()) -> Settings:
    """Give the segmenter's settings."""
    return Settings(
        model=args.model or None,
        parser=parser_setting(args, files),
        threshold=args.threshold,
        encoder_path=args.encoder_path,
        layout=args.layout,
        guidelines=args.guidelines,
        commercial_only=args.commercial_only,
    )


def rst_settings(args: Namespace) -> RstSettings:
    """Give the discourse parser's settings."""
    layout = args.layout or "auto"
    return RstSettings(
        args.rst_model, args.encoder_path, layout, commercial_only=args.commercial_only
    )


def connective_settings(args: Namespace) -> ConnectiveSettings | None:
    """Give the connective finder's settings, or None if it is not asked for."""
    if not (args.connectives or args.connectives_model):
        return None
    return ConnectiveSettings(args.connectives_model, commercial_only=args.commercial_only)


def require_place_for_connectives(output: Output, formats: Sequence[str]) -> None:
    if output.format not in formats:
        raise EduError(
            f"{output.format} has no place for --connectives. Use: {', '.join(formats)}."
        )


def with_progress(items: Iterable[Item], title: str) -> Iterator[Item]:
    """Pass the items on. After ten seconds, show their count on standard error."""
    yield from progress(items, title, unit="doc", delay=10)
