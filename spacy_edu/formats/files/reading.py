"""Reads one file: finds its format and its encoding, and calls the format's reader."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ...data.document import Document
from ...errors import EduError, raise_fault
from ...storage.atomic import is_stream
from ..catalogue import FORMATS, format_by_content, format_by_extension, named_format
from ..documents.signatures import binary_format
from ..source import Source
from .decoding import encoding_of, require_known_encoding
from .streams import STANDARD_INPUT, standard_input

INSTALL_EXTRA = 'run in a clone of spacy-edu: pip install ".[documents]"'
_AS_TEXT = "For plain text, pass --from txt."


@dataclass(frozen=True)
class ReadOptions:
    """How to read files. The first four are the arguments of `spacy_edu.read`.

    on_fault: gets the error of each bad record or file. If it returns, reading goes on.
    on_fault_in_folder: gets the error of a file in a searched folder, if `on_fault` would raise it.
    """

    format: str | None = None
    column: str | None = None
    encoding: str | None = None
    trees: str | Path | None = None
    on_fault: Callable[[EduError], None] = raise_fault
    on_fault_in_folder: Callable[[EduError], None] = raise_fault


def read_file(
    path: Path, name: str, options: ReadOptions, guesses_told: set[str]
) -> Iterator[Document]:
    """Yield a file's documents, which are called after `name`.

    guesses_told: the guessed encodings that this run has warned of.
    """
    is_stdin = path == STANDARD_INPUT
    place = "standard input" if is_stdin else str(path)
    cited_path = None if is_stdin or is_stream(path) else path.as_posix()
    if options.encoding is not None:
        require_known_encoding(options.encoding, place)
    with ExitStack() as stack:
        stream = standard_input() if is_stdin else stack.enter_context(path.open("rb"))
        if is_stdin or not stream.seekable():  # finding the encoding takes an extra pass
            piped, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(piped, stream)
        source = Source(stream, name, place, options.column, on_fault=options.on_fault)
        source.given_encoding = options.encoding
        stated = options.format or format_by_extension(path)
        format_name = named_format(stated or "txt", list(FORMATS))
        # Dependency treebanks use .dep too.
        is_guessed = options.format is None and format_name in ("txt", "dep")
        if is_guessed:  # a first guess, on the bytes, tells how to decode them
            format_name = _guessed_format(source, stated)
        elif options.format is None and format_name in ("doc", "docx", "rtf"):
            format_name = binary_format(source) or format_name  # Word opens each under any name
        _require_extra(format_name, place)
        if not FORMATS[format_name].is_binary:
            declared_encoding = FORMATS[format_name].declared_encoding
            source.encoding = encoding_of(source, guesses_told, declared_encoding)
            if is_guessed:
                format_name = _guessed_format(source, stated)
                _require_extra(format_name, place)
        read = FORMATS[format_name].read
        if read is None:
            advice = FORMATS[format_name].advice or _AS_TEXT
            raise EduError(f"{place}: {format_name} cannot be read. {advice}")
        try:
            for document in read(source):
                document.place = document.place or place
                document.source = document.source or cited_path
                yield document
        except EduError as error:
            if is_guessed and format_name != "txt" and not binary_format(source):
                raise EduError(f"{error} (It looked like {format_name}. {_AS_TEXT})") from error
            raise


def _require_extra(format_name: str, place: str) -> None:
    if lacks_extra(format_name):
        raise EduError(f"{place}: to read {format_name} files, {INSTALL_EXTRA}")


def _guessed_format(source: Source, by_extension: str | None) -> str:
    """Guess the format from the content, for a file whose extension does not settle it."""
    found = format_by_content(source)
    if by_extension == "dep" and re.search(r'\A\{|\{\s*"root"\s*:', source.head_text()):
        return "dep"
    if found not in ("txt", "csv"):
        return found
    # Prose can look like a table, so a .txt file is one only when a column is asked for.
    return "csv" if source.column or (found == "csv" and by_extension is None) else "txt"


def lacks_extra(format_name: str) -> bool:
    """Tell whether a library that the format's reader imports is not installed."""
    return any(find_spec(module.partition(".")[0]) is None for module in FORMATS[format_name].needs)
