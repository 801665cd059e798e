"""Writes files whole or not at all."""

import errno
import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import EduError

_DESCRIPTORS = re.compile(r"/dev/fd|/proc/(\d+)(?:/task/\d+)?/fd")
_MOST_LINKS = 40


@contextmanager
def atomic_file(path: Path, approve: Callable[[Path], None] | None = None) -> Iterator[BinaryIO]:
    """Open a new file, which takes the place of `path` once the block has ended without an error.

    `approve` gets the finished new file just before that, and may raise an error to stop it.
    A device, a pipe or a descriptor is written in place.
    """
    if is_stream(path):
        descriptor = _descriptor(path)
        # Opening a descriptor's file anew would start at its beginning.
        with (
            open(path, "ab") if descriptor in (None, -1) else open(os.dup(descriptor), "wb") as file
        ):
            yield file
        return
    require_writable(path)
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if approve:
            approve(partial)
        partial.replace(path)
        _sync_folder(path.parent)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):  # a failed write names no file
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)


def is_stream(path: Path) -> bool:
    """Tell whether this is a device, a pipe or an open descriptor, which is written in place."""
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def require_writable(path: Path) -> None:
    """Refuse a read-only file. The system would let us rename another file over it."""
    with suppress(FileNotFoundError):
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise EduError(
                f"{path} is read-only, and is never overwritten. Choose another output, or make "
                "it writable."
            )


def _descriptor(path: Path) -> int | None:
    """Give the descriptor that a path such as /dev/stdout stands for, or None for other paths.

    Another process's descriptor gives -1.
    """
    for _ in range(_MOST_LINKS):
        folder = os.path.realpath(path.parent)
        if (found := _DESCRIPTORS.fullmatch(folder)) and path.name.isdecimal():
            return int(path.name) if found[1] in (None, str(os.getpid())) else -1
        if not path.is_symlink():
            break
        path = Path(folder, os.readlink(path))
    return None


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, where the system can: Windows cannot open a folder."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError:
        return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EBADF):
            raise
    finally:
        os.close(descriptor)
