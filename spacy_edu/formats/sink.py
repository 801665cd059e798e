"""An output file, and the options of its writer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO


@dataclass(frozen=True)
class Sink:
    """Always UTF-8 with line feeds, whatever the platform."""

    file: IO[bytes]
    # For rs3: each relation's name, and "rst" or "multinuc".
    relations: Sequence[tuple[str, str]] | None = None

    def write(self, text: str) -> None:
        self.file.write(text.encode("utf-8", errors="backslashreplace"))

    def line(self, text: str = "") -> None:
        self.write(text + "\n")
