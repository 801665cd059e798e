"""An input file, as a format's reader gets it."""

import codecs
import io
import re
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import IO, cast

from ..errors import EduError, raise_fault, warn

_HEAD_BYTES = 1 << 16
# Stands for bytes that cannot be decoded. No text has it, whereas a text may have U+FFFD.
_UNDECODED, _MARK_ERRORS = "\udcff", "spacy_edu.mark"
codecs.register_error(_MARK_ERRORS, lambda error: (_UNDECODED, cast(UnicodeDecodeError, error).end))


@dataclass
class Source:
    """An open input file, and the options for reading it.

    file: its bytes. The stream is seekable.
    name: what its documents are called.
    place: what the file is called in messages.
    column: the column or JSON field that has the text, if the user has named one.
    encoding: the encoding in which `lines` and `text` decode it.
    on_fault: gets the error of a record that the reader can pass over. If it returns, the reader
        goes on.
    given_encoding: the user's --encoding, for a reader that decodes the bytes itself.
    """

    file: IO[bytes]
    name: str
    place: str
    column: str | None = None
    encoding: str = "utf-8"
    on_fault: Callable[[EduError], None] = raise_fault
    given_encoding: str | None = None
    _bad_lines: list[int] = field(default_factory=list)  # copies share it, and so warn once

    def at(self, line: int) -> str:
        """Name a line of the file, for a message."""
        return f"{self.place}, line {line}"

    def fault(self, line: int, cause: str) -> EduError:
        """Make the error for a fault on this line."""
        return EduError(f"{self.at(line)}: {cause}")

    def head(self) -> bytes:
        """Give the file's first 64 kB."""
        self.file.seek(0)
        return self.file.read(_HEAD_BYTES)

    def head_text(self) -> str:
        """Give the start of the text, from its first word, with line feeds for line ends."""
        text = self.head().decode(self.encoding, errors="ignore").lstrip("\ufeff").lstrip()
        return re.sub(r"\r\n?", "\n", text)

    def lines(self) -> Generator[str, None, None]:
        """Yield the lines with their ends as they are, and without a byte-order mark.

        A bad byte becomes U+FFFD, with a warning. A run of them shows a wrong encoding: an error.
        """
        self.file.seek(0)
        decoded = io.TextIOWrapper(self.file, self.encoding, _MARK_ERRORS, newline="")
        number = 1
        fix = "Save it as UTF-8, or name its encoding with --encoding."
        try:
            while line := decoded.readline():
                if _UNDECODED in line:
                    if _UNDECODED * 4 in line:
                        raise UnicodeError
                    if not self._bad_lines:
                        self._bad_lines.append(number)
                        warn(
                            f"{self.at(number)}: a byte is not valid {self.encoding}, so it and "
                            f"any like it are read as \ufffd. Is the encoding wrong? {fix}"
                        )
                    line = line.replace(_UNDECODED, "\ufffd")
                yield line.removeprefix("\ufeff") if number == 1 else line
                number += 1
        except UnicodeError as error:
            cause = f"from here the file is not valid {self.encoding}. {fix}"
            raise self.fault(number, cause) from error
        finally:
            if not self.file.closed:
                decoded.detach()

    def numbered_lines(self) -> Generator[tuple[int, str], None, None]:
        """Yield each line with its number, and without whitespace at its end.

        Byte-order marks and Ctrl-Z are dropped too, as joining two files leaves them inside.
        """
        for number, line in enumerate(self.lines(), start=1):
            yield number, line.removeprefix("\ufeff").removesuffix("\x1a").rstrip()

    def text(self) -> str:
        """Give the whole text, less the Ctrl-Z with which DOS ended a file."""
        return "".join(self.lines()).removesuffix("\x1a")
