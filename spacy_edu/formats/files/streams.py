"""Gives the standard streams as bytes, with a clear error if the caller has closed one."""

import os
import stat
import sys
from pathlib import Path
from typing import IO, Any

from ...errors import EduError

STANDARD_INPUT = Path("-")


def standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise EduError("Standard input is closed. Pipe a text in, or name a file.")
    return sys.stdin.buffer


def standard_output() -> IO[bytes]:
    if sys.stdout is None:
        raise EduError("Standard output is closed. Leave it open, or name a file with --output.")
    return sys.stdout.buffer


def file_identity(file: Path | IO[Any] | None) -> tuple[int, int] | None:
    """Give a regular file's device and inode, or None for anything else.

    They are the same however the file is spelt, linked to or opened.
    """
    try:
        status = file.stat() if isinstance(file, Path) else file and os.fstat(file.fileno())
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if status and stat.S_ISREG(status.st_mode) else None
