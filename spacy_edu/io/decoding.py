"""Where bytes become text."""

import codecs
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import IO

import chardet

from ..errors import EduError
from ..formats.source import Source

_SAMPLE_BYTES = 1 << 16
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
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
    """A small file that is no document, such as a list of relations."""
    source = Source(file, "", place)
    return replace(source, encoding=encoding_of(source))


def encoding_of(
    source: Source, declared_encoding: Callable[[Source], str | None] = lambda source: None
) -> str:
    """Find a text file's encoding.

    The user's word counts first, then a byte-order mark, then the file's own declaration, and
    last chardet's guess.
    """
    head = source.head()
    for mark, kind in _NOT_TEXT.items():
        if head.startswith(mark):
            raise EduError(f"{source.place} is {kind}. Save its content as plain text or CSV.")
    if source.given_encoding is not None:
        return source.given_encoding
    if not head.startswith(_BYTE_ORDER_MARKS) and (declared := declared_encoding(source)):
        return declared
    found = chardet.detect(
        _sample(source),
        # With DOS and Mac code pages to choose from, it misjudges a tenth of short English texts.
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["HZ-GB-2312", "UTF-7"],  # plain ASCII can look like these
        prefer_superset=True,
    )
    encoding = found["encoding"] or "utf-8"  # it names none for text with control characters
    if encoding.lower().startswith("windows-"):
        _refuse_a_mixture(source)
    return encoding


def _sample(source: Source) -> bytes:
    """A stretch that tells encodings apart: the first accent may come late in a file."""
    source.file.seek(0)
    blocks = iter(partial(source.file.read, _SAMPLE_BYTES), b"")
    telling = next((block + next(blocks, b"") for block in blocks if not block.isascii()), None)
    return (telling or source.head()).removesuffix(b"\x1a")


def _refuse_a_mixture(source: Source) -> None:
    """A code page would garble the lines of a joined file that are UTF-8."""
    source.file.seek(0)
    first_lines: dict[bool, int] = {}
    for number, line in enumerate(source.file, start=1):
        if not line.isascii():
            first_lines.setdefault(line.decode(errors="ignore").encode() == line, number)
        if len(first_lines) == 2:
            raise source.fault(
                first_lines[False],
                f"this line is not UTF-8, though line {first_lines[True]} is. Save the file as "
                "UTF-8, or name its encoding with --encoding.",
            )


def require_known_encoding(encoding: str, place: str) -> None:
    """Raise an error unless Python can decode a file with this encoding."""
    try:
        "a".encode(encoding).decode(encoding, errors="surrogateescape")
    except (LookupError, ValueError):
        raise EduError(
            f"{place}: {encoding!r} is no known encoding of files. Try utf-8 or cp1252."
        ) from None
