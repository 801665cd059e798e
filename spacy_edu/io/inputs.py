"""From files and standard input to documents."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..data.document import Document, edus_from_starts, is_masked
from ..errors import EduError, raise_fault, warn
from ..formats.catalogue import FORMATS, format_by_content, format_by_extension, named_format
from ..formats.ptb import with_trees
from ..formats.source import Source
from ..storage.atomic import is_stream
from .decoding import encoding_of, require_known_encoding
from .finding import INSTALL_EXTRA, InputFile, find_files, lacks_extra
from .streams import STANDARD_INPUT, standard_input

_AS_TEXT = "For plain text, pass --from txt."


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    column: str | None = None
    encoding: str | None = None
    trees: str | Path | None = None
    # Gets each bad record or file. If it returns, reading goes on with the next.
    on_fault: Callable[[EduError], None] = raise_fault


def read_files(
    files: Iterable[InputFile], options: ReadOptions, *, keeps_masked: bool = False
) -> Iterator[tuple[InputFile, Document]]:
    """The documents. Masked ones get a warning, and are refused if there are no others."""
    tree_files = {f.name: f for f in find_files([options.trees], "ptb")} if options.trees else None
    masked: list[str] = []
    has_others = False
    for file in files:
        for document in _readable_part(file, options):
            if is_masked(document):
                masked.append(document.place)
                if keeps_masked:
                    document.edus = document.edus or edus_from_starts(document.text, ())
                    yield file, document
                continue
            has_others = True
            try:
                yield (
                    file,
                    _with_its_trees(document, tree_files, options) if tree_files else document,
                )
            except EduError as error:
                options.on_fault(error)
    if masked:
        cause = (
            f"{masked[0]}: the words are masked by underscores, as the text is licensed. Restore "
            "them with the corpus's own script (process_underscores.py in DISRPT)."
        )
        if not has_others:
            raise EduError(cause)
        fate = "are copied with the input's own labels" if keeps_masked else "are left out"
        warn(f"{cause} {len(masked)} such document(s) {fate}.")


def _readable_part(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    count = 0
    try:
        for document in _read_file(file, options):
            count += 1
            yield document
    except (EduError, OSError) as error:
        if options.on_fault is raise_fault:
            raise
        lost = f"All after its first {count} document(s)" if count else "The whole file"
        options.on_fault(EduError(f"{str(error).rstrip('.')}. {lost} is left out."))


def _with_its_trees(
    document: Document, tree_files: Mapping[str, InputFile], options: ReadOptions
) -> Document:
    if document.name not in tree_files:
        raise EduError(f"{options.trees} has no trees for {document.name}. Add its .ptb file.")
    (parsed,) = _read_file(tree_files[document.name], ReadOptions("ptb"))
    return with_trees(document, parsed)


def _read_file(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    is_stdin = file.path == STANDARD_INPUT
    with ExitStack() as stack:
        stream = standard_input() if is_stdin else stack.enter_context(file.path.open("rb"))
        if is_stdin or not stream.seekable():  # finding the encoding takes a pass of its own
            piped, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(piped, stream)
        place = "standard input" if is_stdin else str(file.path)
        if options.encoding is not None:
            require_known_encoding(options.encoding, place)
        source = Source(stream, file.name, place, options.column, on_fault=options.on_fault)
        source.given_encoding = options.encoding
        stated = options.format or format_by_extension(file.path)
        format_name = named_format(stated or "txt", list(FORMATS))
        # Dependency treebanks use .dep too.
        is_guessed = options.format is None and format_name in ("txt", "dep")
        if is_guessed:  # a first guess, on the bytes, tells how to decode them
            format_name = _guessed_format(source, stated)
        if not FORMATS[format_name].is_binary:
            _require_extra(format_name, place)  # to find a declared encoding may need it
            source.encoding = encoding_of(source, FORMATS[format_name].declared_encoding)
            if is_guessed:
                format_name = _guessed_format(source, stated)
        _require_extra(format_name, place)
        read = FORMATS[format_name].read
        if read is None:
            raise EduError(f"{place}: {format_name} cannot be read. {_AS_TEXT}")
        try:
            for document in read(source):
                document.place = document.place or place
                if document.source is None and not (is_stdin or is_stream(file.path)):
                    document.source = file.path.as_posix()
                yield document
        except EduError as error:
            if is_guessed and format_name != "txt":
                raise EduError(f"{error} (It looked like {format_name}. {_AS_TEXT})") from error
            raise


def _require_extra(format_name: str, place: str) -> None:
    if lacks_extra(format_name):
        raise EduError(f"{place}: to read {format_name} files, {INSTALL_EXTRA}")


def _guessed_format(source: Source, by_extension: str | None) -> str:
    found = format_by_content(source)
    if by_extension == "dep" and source.head_text().startswith("{"):
        return "dep"
    if found not in ("txt", "csv"):
        return found
    # Prose can look like a table, so a .txt file is one only when a column is asked for.
    return "csv" if source.column or (found == "csv" and by_extension is None) else "txt"
