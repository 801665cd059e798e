"""Writes documents to a file, a folder or standard output."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO

from ...data.document import Document
from ...errors import EduError, warn
from ...rst.dependencies import first_nucleus_relations
from ...storage.atomic import is_stream
from ...storage.model_files import sha256
from ..catalogue import (
    CONNECTIVE_FORMATS,
    FORMATS,
    TREE_FORMATS,
    WRITABLE,
    format_by_extension,
    named_format,
)
from ..corpora.rs3 import read_relations
from ..sink import Sink
from .decoding import text_source
from .earlier import EarlierOutput, warn_of_stale_outputs
from .faults import FaultLog
from .finding import InputFile, Inputs, IsOutput, expanded
from .guard import Guard, Refusal
from .streams import STANDARD_INPUT, standard_output

_UNFIT_FOR_A_FILENAME = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|^\.')
_MOST_BYTES_IN_A_FILENAME = 255


@dataclass(frozen=True)
class Output:
    """Where documents go, and in which format. No path means standard output.

    relations: the relations that an rs3 file should declare.
    inputs: the files that the command reads, which it must not write over.
    force: set aside a user's file, which is otherwise kept.
    faults: the run's faults so far. It also gets those of documents that cannot be written.
    writer: replaces the format's writer, for records other than EDUs.
    command: the command's name. One command's output does not destroy another's.
    """

    path: Path | None
    is_folder: bool
    format: str
    relations: Sequence[tuple[str, str]] | None = None
    inputs: Inputs = field(default_factory=Inputs)
    force: bool = False
    faults: FaultLog = field(default_factory=FaultLog)
    writer: Callable[[Iterable[Document], Sink], None] | None = None
    command: str = "write"

    @classmethod
    def at(
        cls,
        target: str | Path | None,
        format_name: str | None,
        relations_file: str | Path | None = None,
        usual_format: str = "edus",
        *,
        force: bool = False,
    ) -> "Output":
        """Make an Output from what a user has typed. A path without an extension is a folder.

        The format is `format_name`, or else the extension's, or else `usual_format`.
        """
        path = None if target in (None, "-") else expanded(str(target))
        is_folder = path is not None and (
            path.is_dir()
            or str(target).endswith(("/", os.sep))
            or not (path.suffix or os.path.lexists(path))
        )
        if format_name is None and path is not None and not is_folder:
            format_name = format_by_extension(path) or path.suffix or None
            format_name = None if format_name == "txt" else format_name
        relations, inputs = None, Inputs()
        if relations_file is not None:
            inputs = Inputs([InputFile(Path(relations_file))])
            with open(relations_file, "rb") as file:
                relations = read_relations(text_source(file, str(relations_file)))
        format_name = named_format(format_name or usual_format, WRITABLE)
        return cls(path, is_folder, format_name, relations, inputs, force)

    @property
    def keeps_masked(self) -> bool:
        """Whether to copy documents whose words are masked: DISRPT's scorer needs every line."""
        return self.format in ("conllu", "tok")

    def require_annotation(self, document: Document) -> None:
        """Raise an error if a document has no EDUs. DISRPT's formats may hold only connectives."""
        if document.connectives is None or self.format not in ("conllu", "tok"):
            document.require_edus()

    def sparing(self, files: Iterable[InputFile]) -> "Output":
        """Give an Output that never writes over these inputs. A clash is raised before any work."""
        output = replace(self, inputs=Inputs(files))
        if self.path is not None and not self.is_folder:
            output._guard(self.path).check(self.path)
        elif self.path is None and output.inputs.holds(standard_output()):
            raise EduError("Standard output goes to one of the inputs. Send it to another file.")
        return output

    def recogniser(self) -> IsOutput | None:
        """Give a test of whether a file among the inputs is what an earlier run wrote here."""
        if self.path is None or (is_stream(self.path) and not self.is_folder):
            return None
        return EarlierOutput(self.path, self.is_folder, self.format)

    def _guard(self, path: Path) -> Guard:
        return Guard(path, self.inputs, self.command, is_folder=self.is_folder, force=self.force)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """Open the one output file, or standard output."""
        if self.path is None:
            yield standard_output()
            standard_output().flush()
        else:
            with self._guard(self.path).writing(self.path) as file:
                yield file

    def write(self, documents: Iterable[tuple[InputFile | None, Document]]) -> None:
        """Write the documents, each of which comes with the file that it was read from.

        In a folder each input gets a file, or each document if the format holds only one.
        """
        documents = _warning_of_losses(documents, self.format)
        if self.path is not None and self.is_folder:
            self._write_folder(self.path, documents)
        else:
            with self.opened() as file:
                self._write(file, (document for _, document in documents))

    def _write_folder(
        self, folder: Path, documents: Iterable[tuple[InputFile | None, Document]]
    ) -> None:
        guard, taken, refusals = self._guard(folder), set(), []
        written: dict[Path, Path | None] = {}
        for input_file, name, group in self._by_file(documents):
            path = folder / (input_file.folder if input_file else "") / _filename(name, self.format)
            first = next(group)
            if str(path).casefold() in taken:
                cause = (
                    f"Two documents would both be written to {path}. Give them different "
                    "names, or write them to different folders."
                )
                self.faults.handle(EduError(f"{first.place or name}: {cause}"), input_file)
                continue
            taken.add(str(path).casefold())
            written[path] = _input_path(input_file, first)
            try:
                with guard.writing(path, written[path]) as file:
                    self._write(file, chain([first], group))
            except Refusal as refusal:
                refusals.append(str(refusal))
        if not self.faults.count:  # a record that could not be read is not gone
            warn_of_stale_outputs(guard.ledger, self.inputs, written)
        if refusals:
            raise EduError("\n".join([*refusals, "Any other output is written."]))

    def _by_file(
        self, documents: Iterable[tuple[InputFile | None, Document]]
    ) -> Iterator[tuple[InputFile | None, str, Iterator[Document]]]:
        """Yield for each output file its input, its name less the extension, and its documents."""
        for input_file, pairs in groupby(documents, key=lambda pair: pair[0]):
            group = (document for _, document in pairs)
            if input_file is not None and not FORMATS[self.format].one_document:
                yield input_file, input_file.name, group
                continue
            for number, document in enumerate(group, start=1):
                name = _UNFIT_FOR_A_FILENAME.sub("_", document.name)
                fits = len(os.fsencode(f"{name[:120]}.{self.format}")) <= _MOST_BYTES_IN_A_FILENAME
                yield input_file, (name[:120] if fits else name) or str(number), iter([document])

    def _write(self, file: IO[bytes], documents: Iterable[Document]) -> None:
        remaining = iter(documents)
        # A fault in the first document should show before any output does.
        first = list(islice(remaining, 1 if FORMATS[self.format].joins_documents else 2))
        if not first and self.faults.count:
            raise EduError("No document is left after the error(s) above, so nothing is written.")
        if self.writer is None:
            for document in first:
                self.require_annotation(document)
        if len(first) > 1:
            raise EduError(
                f"A {self.format} file holds one document, and there are several. Name a folder "
                "as the output, such as --output out/"
            )
        write = self.writer or FORMATS[self.format].write
        if write is not None:
            write(chain(first, remaining), Sink(file, self.relations))


def _input_path(input_file: InputFile | None, document: Document) -> Path | None:
    """Give the file that a document was read from, or None if it came from no file."""
    if input_file is not None:
        is_piped = input_file.path == STANDARD_INPUT or is_stream(input_file.path)
        return None if is_piped else input_file.path
    # `spacy_edu.write` gets no input file. A document that was read back from our output has the
    # first file as its source, but not as its place.
    path = Path(document.source) if document.source else None
    return path if path and f"{document.place},".startswith(f"{path},") else None


def _filename(name: str, extension: str) -> str:
    """Join a name and an extension. A name that is too long is cut, and gets its hash added."""
    encoded = os.fsencode(name)
    if len(encoded) + len(extension) >= _MOST_BYTES_IN_A_FILENAME:
        name = f"{encoded[:200].decode(errors='ignore')}-{sha256(encoded)[:8]}"
    return f"{name}.{extension}"


def _warning_of_losses(
    documents: Iterable[tuple[InputFile | None, Document]], format_name: str
) -> Iterator[tuple[InputFile | None, Document]]:
    """Pass the documents on. Warn of each kind of loss once, at the first document that has it."""
    said = set()
    for file, document in documents:
        for loss in _losses(document, format_name):
            if loss not in said:
                said.add(loss)
                warn(f"{document.place or document.name or 'A document'}: {loss}")
        yield file, document


def _losses(document: Document, format_name: str) -> Iterator[str]:
    tree = document.rst_tree
    if tree and not FORMATS[format_name].holds_trees:
        fix = f"To keep trees, write one of: {', '.join(TREE_FORMATS)}."
        yield f"{format_name} has no place for its discourse tree. {fix}"
    if tree and format_name in ("csv", "tsv") and first_nucleus_relations(tree):
        yield (
            "a list's nuclei have different relations, and a table has no place for the first "
            "nucleus's. To keep it, write rs3 or jsonl."
        )
    has_signals = tree and (tree.signals or tree.secondary_edges)
    if has_signals and format_name in ("rs3", "dis", "rsd", "csv", "tsv"):
        yield (
            f"{format_name} has no place for its signals and secondary edges. To keep them, write "
            "rs4, jsonl or spacy."
        )
    has_found = any(connective.score is not None for connective in document.connectives or ())
    if has_found and format_name not in CONNECTIVE_FORMATS and not (tree and format_name == "rs4"):
        yield f"{format_name} has no place for its connectives. To keep them, write jsonl or spacy."
    if unread := document.originals.unread:
        yield f"its {' and '.join(unread)} are not carried over. Keep the original."
