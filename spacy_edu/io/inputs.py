"""From paths, folders, wildcards and standard input to documents."""

import glob
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..data.document import Document
from ..errors import EduError, EduWarning, raise_fault
from ..formats.catalogue import (
    FORMATS,
    READABLE,
    format_by_content,
    format_by_extension,
    named_format,
)
from ..formats.ptb import with_trees
from ..formats.source import Source
from .decoding import encoding_of

STANDARD_INPUT = Path("-")
_UNANNOTATED = ("txt", "ptb")
_MASKED_SHARE = 0.8
_AS_TEXT = "For plain text, pass --from txt."


@dataclass(frozen=True)
class InputFile:
    """`folder` is where it lies within the folder that was asked for."""

    path: Path
    folder: Path = Path()

    @property
    def name(self) -> str:
        if self.path == STANDARD_INPUT:
            return "stdin"
        stem = self.path.stem
        return stem[:-4] if stem.lower().endswith(".out") else stem  # RST-DT: wsj_0600.out.dis


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    column: str | None = None
    encoding: str | None = None
    trees: str | Path | None = None
    # Gets each bad record or file. If it returns, reading goes on with the next.
    on_fault: Callable[[EduError], None] = raise_fault


def find_files(
    paths: Iterable[str | Path], format_name: str | None = None, *, annotated: bool = False
) -> list[InputFile]:
    """Wildcards are expanded here, as Windows shells leave them alone."""
    if format_name is not None:
        wanted = [named_format(format_name, READABLE)]
    elif annotated:
        wanted = [name for name in READABLE if name not in _UNANNOTATED]
    else:
        wanted = ["txt", *READABLE]
    files = []
    for given in paths:
        path = Path(given).expanduser()
        if path == STANDARD_INPUT or path.exists():
            matches = [path]
        elif not (matches := sorted(map(Path, glob.glob(str(path), recursive=True)))):
            raise EduError(
                f"{given} does not exist. Name a file, a folder, or - for standard input."
            )
        for match in matches:
            files += _files_in(match, wanted) if match.is_dir() else [InputFile(match)]
    return list({file.path: file for file in files}.values())


def _files_in(folder: Path, wanted: Sequence[str]) -> list[InputFile]:
    """One file a document, in the most wanted of its formats."""
    ranked, unknown = [], []
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "~$")) for part in inner.parts):
            format_name = format_by_extension(path)
            if format_name in wanted:
                ranked.append((wanted.index(format_name), InputFile(path, inner.parent)))
            elif format_name is None:
                unknown.append(InputFile(path, inner.parent))
    best: dict[tuple[Path, str], InputFile] = {}
    for _, file in sorted(ranked, key=lambda entry: entry[0]):
        best.setdefault((file.folder, file.name), file)
    if not best:
        extensions = ", ".join(f".{name}" for name in dict.fromkeys(wanted))
        raise EduError(f"{folder} holds no {extensions} files. Name the files themselves.")
    chosen = sorted(best.values(), key=lambda file: file.path)
    left_out = unknown + [file for _, file in ranked if best[file.folder, file.name] != file]
    if left_out:
        warnings.warn(
            f"{folder}: passed over {len(left_out)} file(s) of no known format or named like "
            f"one that is read, such as {left_out[0].path.name}.",
            EduWarning,
            stacklevel=2,
        )
    return chosen


def read_files(
    files: Iterable[InputFile], options: ReadOptions
) -> Iterator[tuple[InputFile, Document]]:
    """Masked documents are left out with a warning, unless there are no others."""
    tree_files = {f.name: f for f in find_files([options.trees], "ptb")} if options.trees else None
    masked: list[str] = []
    has_others = False
    for file in files:
        for document in _readable_part(file, options):
            if _is_masked(document):
                masked.append(document.place)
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
        warnings.warn(f"{cause} Left out {len(masked)} such document(s).", EduWarning, stacklevel=2)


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
        stream = sys.stdin.buffer if is_stdin else stack.enter_context(file.path.open("rb"))
        if is_stdin or not stream.seekable():  # finding the encoding takes a pass of its own
            piped, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(piped, stream)
        place = "standard input" if is_stdin else str(file.path)
        source = Source(stream, file.name, place, options.column, on_fault=options.on_fault)
        stated = options.format or format_by_extension(file.path)
        format_name = named_format(stated or "txt", list(FORMATS))
        is_guessed = options.format is None and format_name == "txt"
        if format_name != "spacy" and not (is_guessed and format_by_content(source) == "spacy"):
            source.encoding = encoding_of(source, options.encoding)
        if is_guessed:
            format_name = _guessed_format(source, is_named_as_text=stated is not None)
        read = FORMATS[format_name].read
        if read is None:
            raise EduError(f"{place}: {format_name} cannot be read. {_AS_TEXT}")
        try:
            for document in read(source):
                document.place = document.place or place
                yield document
        except EduError as error:
            if is_guessed and format_name != "txt":
                raise EduError(f"{error} (It looked like {format_name}. {_AS_TEXT})") from error
            raise


def _guessed_format(source: Source, *, is_named_as_text: bool) -> str:
    found = format_by_content(source)
    if found not in ("txt", "csv"):
        return found
    # Prose can look like a table, so a .txt file is one only when a column is asked for.
    return "csv" if source.column or (found == "csv" and not is_named_as_text) else "txt"


def _is_masked(document: Document) -> bool:
    if document.row is not None or (document.edus is None and document.tokens is None):
        return False
    words = document.text.split()
    return len(words) > 2 and sum(not w.strip("_") for w in words) >= _MASKED_SHARE * len(words)
