"""Tells from a file's bytes what it is, whatever its name says."""

import re
import zipfile
from contextlib import suppress

from ...errors import EduError
from ..source import Source

PDF_MARK, ZIP_MARK, OLD_OFFICE_MARK = b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
RTF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?={\\rtf)")
_LONGEST_SEARCH = 1 << 26
# What a zip file is, by a folder or a file in it.
_ZIP_FORMATS = {"word/": "docx", "xl/": "xlsx", "ppt/": "pptx", "meta-inf/container.xml": "epub"}
_ZIP_FORMATS |= {"content.xml": "odt"}
_OPEN_DOCUMENT_FORMATS = {b"opendocument.spreadsheet": "ods", b"opendocument.presentation": "odp"}
# What a file in Office's old container is, by the name of a stream in it.
_OLD_FORMATS = {"PowerPoint Document": "ppt", "WordDocument": "doc", "Workbook": "xls"}
_UNREADABLE = {
    "EncryptedPackage": "an Office file that is locked with a password. Save a copy without one.",
    "__substg1.0_": "an Outlook message (.msg), which cannot be read. Save it as .eml.",
}


def binary_format(source: Source) -> str | None:
    """Give the format of a PDF file, an office file or a book, if the file's bytes show one."""
    head = source.head()
    if head.startswith(PDF_MARK):
        return "pdf"
    if RTF_START.match(head):
        return "rtf"
    if head.startswith(ZIP_MARK):
        names = _zip_names(source)
        found = (f for start, f in _ZIP_FORMATS.items() if any(n.startswith(start) for n in names))
        stated = (f for mark, f in _OPEN_DOCUMENT_FORMATS.items() if mark in head[:128])
        return next(stated, None) or next(found, None)
    return _OLD_FORMATS.get(_first_stream(source, *_UNREADABLE, *_OLD_FORMATS))


def refuse_other_file(source: Source) -> None:
    """Raise an error that says what the file is, if it is an Office file that has no reader."""
    if stream := _first_stream(source, *_UNREADABLE):
        raise EduError(f"{source.place} is {_UNREADABLE[stream]}")


def wrong_kind(source: Source, kind: str) -> EduError:
    """Make the error for a file that is not of the kind that its name says."""
    refuse_other_file(source)
    if not source.head():
        return EduError(f"{source.place} is empty. Download or save it again.")
    found = binary_format(source) or ("html" if b"<html" in source.head().lower() else None)
    fix = f"Pass --from {found}." if found else "Save it again, or name its format with --from."
    return EduError(f"{source.place} is no {kind}, despite its name. {fix}")


def _first_stream(source: Source, *names: str) -> str:
    """Give the first of these names that a file in Office's old container has, or ""."""
    if not source.head().startswith(OLD_OFFICE_MARK):
        return ""
    source.file.seek(0)
    data = source.file.read(_LONGEST_SEARCH)
    # A name starts an entry of the container's directory, and an entry has 128 bytes.
    entries = (re.finditer(re.escape(name.encode("utf-16-le")), data) for name in names)
    found = (each[0] for matches in entries for each in matches if each.start() % 128 == 0)
    return next(found, b"").decode("utf-16-le")


def _zip_names(source: Source) -> list[str]:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        return [name.lower() for name in zipfile.ZipFile(source.file).namelist()]
    return []
