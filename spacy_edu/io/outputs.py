"""From documents to a file, a folder or standard output."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO

from ..data.document import Document
from ..errors import EduError, raise_fault
from ..formats.catalogue import FORMATS, WRITABLE, format_by_extension, named_format
from ..formats.rs3 import read_relations
from ..formats.sink import Sink
from ..storage.atomic import is_stream
from ..storage.model_files import sha256
from .decoding import text_source
from .finding import InputFile, Inputs, expanded
from .guard import Guard, Refusal
from .ledger import located
from .losses import warning_of_losses
from .streams import STANDARD_INPUT, standard_output

_UNFIT_FOR_A_FILENAME = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|^\.')
_MOST_BYTES_IN_A_FILENAME = 255


@dataclass(frozen=True)
class Output:
    """Where documents go. No path means standard output, and one without an extension a folder."""

    path: Path | None
    is_folder: bool
    format: str
    relations: Sequence[tuple[str, str]] | None = None
    inputs: Inputs = field(default_factory=Inputs)
    force: bool = False
    on_fault: Callable[[EduError], None] = raise_fault
    # In place of the format's own, for records other than EDUs.
    writer: Callable[[Iterable[Document], Sink], None] | None = None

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
        """DISRPT's scorer needs every line of the input, those of masked documents too."""
        return self.format in ("conllu", "tok")

    def sparing(self, files: Iterable[InputFile]) -> "Output":
        """The output of a command that reads these. A clash shows now, before any work."""
        output = replace(self, inputs=Inputs(files))
        if self.path is not None and not self.is_folder:
            output._guard(self.path).check(self.path)
        elif self.path is None and output.inputs.holds(standard_output()):
            raise EduError("Standard output goes to one of the inputs. Send it to another file.")
        return output

    def recogniser(self) -> Callable[[Path, Path], bool]:
        """A test of whether a file, found in a folder, is what an earlier run wrote here."""
        if self.path is None or (is_stream(self.path) and not self.is_folder):
            return lambda path, root: False
        ledger, own = self._guard(self.path).ledger, Path(os.path.realpath(self.path))
        sources = ledger.sources()

        def is_output(path: Path, root: Path) -> bool:
            place, root = located(path), Path(os.path.realpath(root))
            if not self.is_folder:
                return place == own and bool(ledger.hashes(place))
            if place in sources and sources[place].is_relative_to(root):
                return True
            is_in_own_subfolder = root in own.parents and own in place.parents
            return is_in_own_subfolder and place.suffix == f".{self.format}"

        return is_output

    def _guard(self, path: Path) -> Guard:
        return Guard(path, self.is_folder, self.inputs, self.force)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """The one file, or standard output."""
        if self.path is None:
            yield standard_output()
            standard_output().flush()
        else:
            with self._guard(self.path).writing(self.path) as file:
                yield file

    def write(self, documents: Iterable[tuple[InputFile | None, Document]]) -> None:
        """In a folder, each input gets a file, or each document where a file holds only one."""
        documents = warning_of_losses(documents, self.format)
        if self.path is not None and self.is_folder:
            self._write_folder(self.path, documents)
        else:
            with self.opened() as file:
                self._write(file, (document for _, document in documents))

    def _write_folder(
        self, folder: Path, documents: Iterable[tuple[InputFile | None, Document]]
    ) -> None:
        guard, taken, refusals = self._guard(folder), set(), []
        for source, name, group in self._by_file(documents):
            path = folder / (source.folder if source else "") / _filename(name, self.format)
            if str(path).casefold() in taken:
                cause = (
                    f"Two documents would both be written to {path}. Give them different "
                    "names, or write them to different folders."
                )
                self.on_fault(EduError(f"{next(iter(group)).place or name}: {cause}"))
                continue
            taken.add(str(path).casefold())
            origin = source.path if source and source.path != STANDARD_INPUT else None
            try:
                with guard.writing(path, origin) as file:
                    self._write(file, group)
            except Refusal as refusal:
                refusals.append(str(refusal))
        guard.warn_of_stale_outputs()
        if refusals:
            raise EduError("\n".join([*refusals, "Any other output is written."]))

    def _by_file(
        self, documents: Iterable[tuple[InputFile | None, Document]]
    ) -> Iterator[tuple[InputFile | None, str, Iterable[Document]]]:
        for source, pairs in groupby(documents, key=lambda pair: pair[0]):
            group = (document for _, document in pairs)
            if source is not None and not FORMATS[self.format].one_document:
                yield source, source.name, group
                continue
            for number, document in enumerate(group, start=1):
                name = _UNFIT_FOR_A_FILENAME.sub("_", document.name)
                fits = len(os.fsencode(f"{name[:120]}.{self.format}")) <= _MOST_BYTES_IN_A_FILENAME
                yield source, (name[:120] if fits else name) or str(number), [document]

    def _write(self, file: IO[bytes], documents: Iterable[Document]) -> None:
        remaining = iter(documents)
        # A fault in the first document should show before any output does.
        first = list(islice(remaining, 1 if FORMATS[self.format].joins_documents else 2))
        for document in first:
            document.require_edus()
        if len(first) > 1:
            raise EduError(
                f"A {self.format} file holds one document, and there are several. Name a folder "
                "as the output, such as --output out/"
            )
        write = self.writer or FORMATS[self.format].write
        if write is not None:
            write(chain(first, remaining), Sink(file, self.relations))


def _filename(name: str, extension: str) -> str:
    """A name that is too long for a file system is cut, and told from others by its hash."""
    encoded = os.fsencode(name)
    if len(encoded) + len(extension) >= _MOST_BYTES_IN_A_FILENAME:
        name = f"{encoded[:200].decode(errors='ignore')}-{sha256(encoded)[:8]}"
    return f"{name}.{extension}"
