"""Reads documents from files and from standard input."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ...data.document import Document, edus_from_starts, is_masked
from ...errors import EduError, raise_fault, warn
from ..corpora.ptb import with_trees
from .finding import InputFile, find_files
from .folders import is_standalone
from .reading import ReadOptions, read_file

__all__ = ["ReadOptions", "find_syntax_files", "read_files", "warn_of"]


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
            goes_on = file.root and options.on_fault is raise_fault
            (options.on_fault_in_folder if goes_on else options.on_fault)(error)
    if masked:
        cause = (
            f"{masked[0]}: the words are masked by underscores, as the text is licensed. Restore "
            "them with the corpus's own script (process_underscores.py in DISRPT)."
        )
        if not has_others:
            raise EduError(cause)
        fate = "are copied with the input's own labels" if keeps_masked else "are left out"
        warn(f"{cause} {len(masked)} such document(s) {fate}.")


def warn_of(error: EduError) -> None:
    """Turn a fault into a warning, so that reading goes on."""
    warn(str(error))


def find_syntax_files(path: str | Path | None) -> list[InputFile]:
    """List the Penn Treebank files that --trees names."""
    return find_files([path], "ptb", quiet=True) if path else []


def _readable_documents(
    files: Iterable[InputFile], options: ReadOptions
) -> Iterator[tuple[InputFile, Document]]:
    """Yield the documents of each file, as far as it can be read.

    A file in a searched folder does not stop the others. Folders of documents often hold a scan
    or a locked file, so that gets only a warning. If nothing else is read, that is an error.
    """
    guesses_told: set[str] = set()
    total = passed_over = 0
    for file in files:
        count = 0
        try:
            for document in read_file(file.path, file.name, options, guesses_told):
                count += 1
                yield file, document
        except (EduError, OSError) as error:
            lost = f"All after its first {count} document(s)" if count else "The whole file"
            cause = (
                str(error)
                if isinstance(error, EduError)
                else f"{file.path}: {error.strerror or error}"
            )
            message = f"{cause.rstrip('.')}. {lost} is left out."
            if options.on_fault is not raise_fault:
                options.on_fault(EduError(message))
            elif file.root and options.format is None and is_standalone(file.path):
                passed_over += 1
                warn(message)
            elif file.root and options.on_fault_in_folder is not raise_fault:
                passed_over += 1
                options.on_fault_in_folder(EduError(message))
            else:
                raise
        total += count
    if passed_over and not total:
        raise EduError(
            f"None of the {passed_over} file(s) could be read. The messages above say why."
        )


def _with_syntax(
    document: Document, syntax_files: Mapping[str, InputFile], options: ReadOptions
) -> Document:
    """Give the document with the constituency trees in the file of its name."""
    if document.name not in syntax_files:
        raise EduError(f"{options.trees} has no trees for {document.name}. Add its .ptb file.")
    (treebank,) = read_file(
        syntax_files[document.name].path, document.name, ReadOptions("ptb"), set()
    )
    return with_trees(document, treebank)
