"""From documents to a file, a folder or standard output."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO

from ..data.document import Document
from ..errors import EduError, raise_fault
from ..formats.catalogue import FORMATS, WRITABLE, format_by_extension, named_format
from ..formats.rs3 import read_relations
from ..formats.sink import Sink
from ..storage.atomic import atomic_file
from .decoding import text_source
from .inputs import InputFile

_UNFIT_FOR_A_FILENAME = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|^\.')


@dataclass(frozen=True)
class Output:
    """Where documents go. No path means standard output, and one without an extension a folder."""

    path: Path | None
    is_folder: bool
    format: str
    relations: Sequence[tuple[str, str]] | None
    inputs: Collection[tuple[int, int]]
    on_fault: Callable[[EduError], None] = raise_fault

    @classmethod
    def at(
        cls,
        target: str | Path | None,
        format_name: str | None,
        relations_file: str | Path | None = None,
        inputs: Iterable[Path] = (),
        usual_format: str = "edus",
    ) -> "Output":
        path = None if target in (None, "-") else Path(str(target)).expanduser()
        is_folder = path is not None and (
            path.is_dir()
            or str(target).endswith(("/", os.sep))
            or not (path.suffix or path.exists())
        )
        if format_name is None and path is not None and not is_folder:
            format_name = format_by_extension(path) or path.suffix or None
            format_name = None if format_name == "txt" else format_name
        relations = None
        if relations_file is not None:
            with open(relations_file, "rb") as file:
                relations = read_relations(text_source(file, str(relations_file)))
        protected = [*inputs, *([Path(relations_file)] if relations_file else [])]
        identities = {_identity(file) for file in protected if file.is_file()}
        format_name = named_format(format_name or usual_format, WRITABLE)
        output = cls(path, is_folder, format_name, relations, identities)
        if path is not None:
            output.refuse_an_input(path)
        return output

    def refuse_an_input(self, path: Path) -> None:
        if path.is_file() and _identity(path) in self.inputs:
            raise EduError(f"{path} is an input, and is never overwritten. Choose another output.")

    def write(self, documents: Iterable[tuple[InputFile | None, Document]]) -> None:
        """In a folder, each input gets a file, or each document where a file holds only one."""
        if self.path is None:
            self._write(sys.stdout.buffer, (document for _, document in documents))
            sys.stdout.buffer.flush()
        elif not self.is_folder:
            with atomic_file(self.path) as file:
                self._write(file, (document for _, document in documents))
        else:
            self._write_folder(self.path, documents)

    def _write_folder(
        self, folder: Path, documents: Iterable[tuple[InputFile | None, Document]]
    ) -> None:
        taken = set()
        for name, group in self._by_file(documents):
            path = folder / name.with_name(f"{name.name}.{self.format}")
            if str(path).casefold() in taken:
                cause = (
                    f"Two documents would both be written to {path}. Give them different "
                    "names, or write them to different folders."
                )
                self.on_fault(EduError(f"{next(iter(group)).place or name}: {cause}"))
                continue
            taken.add(str(path).casefold())
            self.refuse_an_input(path)
            with atomic_file(path) as file:
                self._write(file, group)

    def _by_file(
        self, documents: Iterable[tuple[InputFile | None, Document]]
    ) -> Iterator[tuple[Path, Iterable[Document]]]:
        for source, pairs in groupby(documents, key=lambda pair: pair[0]):
            group = (document for _, document in pairs)
            if source is not None and not FORMATS[self.format].one_document:
                yield source.folder / source.name, group
                continue
            for number, document in enumerate(group, start=1):
                name = _UNFIT_FOR_A_FILENAME.sub("_", document.name)[:120] or str(number)
                yield (source.folder if source else Path()) / name, [document]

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
        write = FORMATS[self.format].write
        if write is not None:
            write(chain(first, remaining), Sink(file, self.relations))


def _identity(path: Path) -> tuple[int, int]:
    """The same for a file however it is spelt or linked to."""
    status = path.stat()
    return status.st_dev, status.st_ino
