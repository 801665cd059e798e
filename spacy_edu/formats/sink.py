"""An output file, as a format's writer gets it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO


@dataclass(frozen=True)
class Sink:
    """A file to write to, and the writer's options. Text is UTF-8 with line feeds everywhere."""

    file: IO[bytes]
    # The relations that rs3 should declare: each one's name, and "rst" or "multinuc".
    relations: Sequence[tuple[str, str]] | None = None

    def write(self, text: str) -> None:
        self.file.write(text.encode("utf-8", errors="backslashreplace"))

    def line(self, text: str = "") -> None:
        self.write(text + "\n")
