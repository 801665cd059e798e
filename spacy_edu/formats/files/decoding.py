"""Finds the encoding of a text file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import IO

import chardet

from ...errors import EduError, warn
from ..documents.charsets import is_utf8, marked_encoding
from ..source import Source

_SAMPLE_BYTES = 1 << 16
_NOT_TEXT = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a zip, Word or Excel file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"\x1f\x8b": "compressed with gzip",
    b"{\\rtf": "an RTF file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def text_source(file: IO[bytes], place: str) -> Source:
    """Make a Source of a small text file that is no document, such as a list of relations."""
    source = Source(file, "", place)
    return replace(source, encoding=encoding_of(source, set()))


def encoding_of(
    source: Source,
    guesses_told: set[str],
    declared_encoding: Callable[[Source], str | None] = lambda source: None,
) -> str:
    """Find a text file's encoding.

    The user's word counts first. Next are a byte-order mark, bytes that are UTF-8, the file's
    declaration, and last chardet's guess. A guess other than ASCII or Unicode gets a warning,
    unless it is already in `guesses_told`, to which it is added.
    """
    head = source.head()
    for mark, kind in _NOT_TEXT.items():
        if head.startswith(mark):
            raise EduError(f"{source.place} is {kind}. Save its content as plain text or CSV.")
    if source.given_encoding is not None:
        return source.given_encoding
    if marked := marked_encoding(head):
        return marked
    if is_utf8(sample := _sample(source)):
        return "utf-8"
    if declared := declared_encoding(source):
        return declared
    found = chardet.detect(
        sample,
        # With DOS and Mac code pages to choose from, it misjudges a tenth of short English texts.
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["HZ-GB-2312", "UTF-7"],  # plain ASCII can look like these
        prefer_superset=True,
    )
    encoding = found["encoding"] or "utf-8"  # it names none for text with control characters
    is_ascii = sample.isascii() and sample.decode(encoding, errors="replace") == sample.decode()
    if not (is_ascii or encoding.lower().startswith("utf") or encoding in guesses_told):
        guesses_told.add(encoding)
        warn(
            f"{source.place} is read as {encoding}, and so is any later file like it. That is a "
            "guess: if letters come out wrong, name the encoding with --encoding."
        )
    return encoding


def _sample(source: Source) -> bytes:
    """Give a stretch that tells encodings apart: the first accent may come late in a file."""
    source.file.seek(0)
    blocks = iter(partial(source.file.read, _SAMPLE_BYTES), b"")
    telling = next((block + next(blocks, b"") for block in blocks if not block.isascii()), None)
    return (telling or source.head()).removesuffix(b"\x1a")


def require_known_encoding(encoding: str, place: str) -> None:
    """Raise an error unless Python can decode a file with this encoding."""
    try:
        "a".encode(encoding).decode(encoding, errors="surrogateescape")
    except (LookupError, ValueError):
        raise EduError(
            f"{place}: {encoding!r} is no known encoding of files. Try utf-8 or cp1252."
        ) from None
