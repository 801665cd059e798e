"""Where bytes become text."""

import codecs
import re
from dataclasses import replace
from typing import IO

from ..errors import EduError
from ..formats.source import Source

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


def text_source(file: IO[bytes], place: str) -> Source:
    """A small file that is no document, such as a list of relations."""
    source = Source(file, "", place)
    return replace(source, encoding=encoding_of(source, None))


def encoding_of(source: Source, given: str | None) -> str:
    head = source.head()
    for mark, kind in _NOT_TEXT.items():
        if head.startswith(mark):
            raise EduError(f"{source.place} is {kind}. Save its content as plain text or CSV.")
    if given is not None:
        return _known(source, given)
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # In UTF-16, every other byte of Latin text is zero.
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if len(high_bytes) > 1 and high_bytes.count(0) > 0.6 * len(high_bytes):
            return encoding
    return _eight_bit_encoding(source, head)


def _eight_bit_encoding(source: Source, head: bytes) -> str:
    """UTF-8 if it all is, Windows-1252 if none of it is, and an error if it is a mixture."""
    source.file.seek(0)
    first_bad_line, has_utf8 = 0, False
    for number, line in enumerate(source.file, start=1):
        if not line.isascii():
            readable = line.decode("utf-8", errors="ignore")
            has_utf8 = has_utf8 or not readable.isascii()
            if not first_bad_line and len(readable.encode()) < len(line):
                first_bad_line = number
    if not first_bad_line:
        return "utf-8"
    declared = _XML_ENCODING.match(head)
    if declared and not declared[1].lower().startswith((b"utf", b"iso-8859-1")):
        return _known(source, declared[1].decode())
    if has_utf8:
        raise source.fault(
            first_bad_line,
            "this line is not UTF-8, though other parts of the file are. Save the file as "
            "UTF-8, or name its encoding with --encoding.",
        )
    return "cp1252"


def _known(source: Source, encoding: str) -> str:
    try:
        b"a".decode(encoding, errors="ignore")
    except LookupError:
        raise EduError(
            f"{source.place}: {encoding!r} is no known encoding. Try utf-8 or cp1252."
        ) from None
    return encoding
