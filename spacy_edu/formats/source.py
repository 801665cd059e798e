"""An input file: the one place where bytes become text."""

import codecs
import io
import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from ..errors import EduError, raise_fault

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a zip, Word or Excel file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"\x1f\x8b": "compressed with gzip",
    b"{\\rtf": "an RTF file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""")
_HEAD_BYTES = 1 << 16


@dataclass
class Source:
    """`file` is seekable. `name` names its documents, and `place` the file in messages."""

    file: IO[bytes]
    name: str
    place: str
    column: str | None = None
    given_encoding: str | None = None
    # Gets the fault of a record that a reader can pass over. If it returns, the reader goes on.
    on_fault: Callable[[EduError], None] = raise_fault

    def at(self, line: int) -> str:
        return f"{self.place}, line {line}"

    def fault(self, line: int, cause: str) -> EduError:
        return EduError(f"{self.at(line)}: {cause}")

    def head(self) -> bytes:
        self.file.seek(0)
        return self.file.read(_HEAD_BYTES)

    def lines(self) -> Generator[str, None, None]:
        """The lines with their ends as they are, and without a byte-order mark."""
        encoding = self.encoding
        self.file.seek(0)
        decoded = io.TextIOWrapper(self.file, encoding, newline="")
        number = 0
        try:
            while line := decoded.readline():
                number += 1
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError as error:
            raise EduError(
                f"{self.place} is not valid {encoding} after line {number}. Save it as UTF-8, or "
                "name its encoding with --encoding."
            ) from error
        finally:
            if not self.file.closed:
                decoded.detach()

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """For formats in which a mark that joining two files left behind is no text."""
        for number, line in enumerate(self.lines(), start=1):
            yield number, line.removeprefix("\ufeff").removesuffix("\x1a").rstrip()

    def text(self) -> str:
        return "".join(self.lines())

    @cached_property
    def encoding(self) -> str:
        head = self.head()
        for mark, kind in _NOT_TEXT.items():
            if head.startswith(mark):
                raise EduError(f"{self.place} is {kind}. Save its content as plain text or CSV.")
        if self.given_encoding is not None:
            return self._known(self.given_encoding)
        for mark, encoding in _MARKS:
            if head.startswith(mark):
                return encoding
        # In UTF-16, every other byte of Latin text is zero.
        for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
            if len(high_bytes) > 1 and high_bytes.count(0) > 0.6 * len(high_bytes):
                return encoding
        return self._eight_bit_encoding(head)

    def _eight_bit_encoding(self, head: bytes) -> str:
        """UTF-8 if it all is, Windows-1252 if none of it is, and an error if it is a mixture."""
        self.file.seek(0)
        first_bad_line, has_utf8 = 0, False
        for number, line in enumerate(self.file, start=1):
            if not line.isascii():
                readable = line.decode("utf-8", errors="ignore")
                has_utf8 = has_utf8 or not readable.isascii()
                if not first_bad_line and len(readable.encode()) < len(line):
                    first_bad_line = number
        if not first_bad_line:
            return "utf-8"
        declared = _XML_ENCODING.match(head)
        if declared and not declared[1].lower().startswith((b"utf", b"iso-8859-1")):
            return self._known(declared[1].decode())
        if has_utf8:
            raise self.fault(
                first_bad_line,
                "this line is not UTF-8, though other parts of the file are. Save the file as "
                "UTF-8, or name its encoding with --encoding.",
            )
        return "cp1252"

    def _known(self, encoding: str) -> str:
        try:
            b"a".decode(encoding, errors="ignore")
        except LookupError:
            raise EduError(
                f"{self.place}: {encoding!r} is no known encoding. Try utf-8 or cp1252."
            ) from None
        return encoding
