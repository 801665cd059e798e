"""Reads documents from files and from standard input."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ...data.document import Document, edus_from_starts, is_masked
from ...errors import EduError, raise_fault, warn
from ...storage.atomic import is_stream
from ..catalogue import FORMATS, format_by_content, format_by_extension, named_format
from ..corpora.ptb import with_trees
from ..source import Source
from .decoding import encoding_of, require_known_encoding
from .finding import InputFile, find_files
from .folders import INSTALL_EXTRA, is_standalone, lacks_extra
from .streams import STANDARD_INPUT, standard_input

_AS_TEXT = "For plain text, pass --from txt."


@dataclass(frozen=True)
class ReadOptions:
    """How to read files. The first four are the arguments of `spacy_edu.read`.

    on_fault: gets the error of each bad record or file. If it returns, reading goes on.
    """

    format: str | None = None
    column: str | None = None
    encoding: str | None = None
    trees: str | Path | None = None
    on_fault: Callable[[EduError], None] = raise_fault


def read_files(
    files: Iterable[InputFile], options: ReadOptions, *, keeps_masked: bool = False
) -> Iterator[tuple[InputFile, Document]]:
    """Yield each document, with the file that it is in.

    A masked document has underscores in place of a licensed text. Such documents get a warning,
    and are left out unless `keeps_masked`. If there are no others, that is an error.
    """
    syntax_files = {file.name: file for file in find_syntax_files(options.trees)}
    masked: list[str] = []
    has_others = False
    for file, document in _readable_documents(files, options):
        if is_masked(document):
            masked.append(document.place)
            if keeps_masked:
                document.edus = document.edus or edus_from_starts(document.text, ())
                yield file, document
            continue
        has_others = True
        try:
            yield file, _with_syntax(document, syntax_files, options) if syntax_files else document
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


def find_syntax_files(path: str | Path | None) -> list[InputFile]:
    """List the Penn Treebank files that --trees names."""
    return find_files([path], "ptb", quiet=True) if path else []


def _readable_documents(
    files: Iterable[InputFile], options: ReadOptions
) -> Iterator[tuple[InputFile, Document]]:
    """Yield the documents of each file, as far as it can be read.

    A scan or a locked file in a folder of documents gets only a warning, as the user has not
    asked for that file by name or by format. If nothing else is read, that is an error.
    """
    guesses_told: set[str] = set()
    total = passed_over = 0
    for file in files:
        count = 0
        try:
            for document in _read_file(file, options, guesses_told):
                count += 1
                yield file, document
        except (EduError, OSError) as error:
            lost = f"All after its first {count} document(s)" if count else "The whole file"
            message = f"{str(error).rstrip('.')}. {lost} is left out."
            if options.on_fault is not raise_fault:
                options.on_fault(EduError(message))
            elif file.root and options.format is None and is_standalone(file.path):
                passed_over += 1
                warn(message)
            else:
                raise
        total += count
    if passed_over and not total:
        raise EduError(f"None of the {passed_over} file(s) could be read. The warnings say why.")


def _with_syntax(
    document: Document, syntax_files: Mapping[str, InputFile], options: ReadOptions
) -> Document:
    """Give the document with the constituency trees in the file of its name."""
    if document.name not in syntax_files:
        raise EduError(f"{options.trees} has no trees for {document.name}. Add its .ptb file.")
    (treebank,) = _read_file(syntax_files[document.name], ReadOptions("ptb"), set())
    return with_trees(document, treebank)


def _read_file(file: InputFile, options: ReadOptions, guesses_told: set[str]) -> Iterator[Document]:
    is_stdin = file.path == STANDARD_INPUT
    place = "standard input" if is_stdin else str(file.path)
    cited_path = None if is_stdin or is_stream(file.path) else file.path.as_posix()
    if options.encoding is not None:
        require_known_encoding(options.encoding, place)
    with ExitStack() as stack:
        stream = standard_input() if is_stdin else stack.enter_context(file.path.open("rb"))
        if is_stdin or not stream.seekable():  # finding the encoding takes an extra pass
            piped, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(piped, stream)
        source = Source(stream, file.name, place, options.column, on_fault=options.on_fault)
        source.given_encoding = options.encoding
        stated = options.format or format_by_extension(file.path)
        format_name = named_format(stated or "txt", list(FORMATS))
        # Dependency treebanks use .dep too.
        is_guessed = options.format is None and format_name in ("txt", "dep")
        if is_guessed:  # a first guess, on the bytes, tells how to decode them
            format_name = _guessed_format(source, stated)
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
            if is_guessed and format_name not in ("txt", "pdf", "docx"):
                raise EduError(f"{error} (It looked like {format_name}. {_AS_TEXT})") from error
            raise


def _require_extra(format_name: str, place: str) -> None:
    if lacks_extra(format_name):
        raise EduError(f"{place}: to read {format_name} files, {INSTALL_EXTRA}")


def _guessed_format(source: Source, by_extension: str | None) -> str:
    """Guess the format from the content, for a file whose extension does not settle it."""
    found = format_by_content(source)
    if by_extension == "dep" and source.head_text().startswith("{"):
        return "dep"
    if found not in ("txt", "csv"):
        return found
    # Prose can look like a table, so a .txt file is one only when a column is asked for.
    return "csv" if source.column or (found == "csv" and by_extension is None) else "txt"
