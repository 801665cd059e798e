"""Tells from a file's bytes what it is, whatever its name says."""

import zipfile
from contextlib import suppress

from ...errors import EduError
from ..source import Source

PDF_MARK, ZIP_MARK, OLD_OFFICE_MARK = b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LONGEST_SEARCH = 1 << 26
_TABLE_FIX, _WORD_FIX, _SLIDES_FIX = (f"Save it as {to}." for to in ("CSV", ".docx", "PDF"))
# What a zip file is, by a folder or a file in it.
_ZIP_KINDS = {
    "xl/": f"an Excel file, which cannot be read. {_TABLE_FIX}",
    "ppt/": f"a PowerPoint file, which cannot be read. {_SLIDES_FIX}",
    "content.xml": "an OpenDocument file, which cannot be read. Save it as .docx, CSV or PDF.",
    "META-INF/container.xml": "an EPUB book, which is a zip file. Unpack it, and read its pages.",
}
# What a file in Office's old container is, by the name of a stream in it.
_OLD_OFFICE_KINDS = {
    "EncryptedPackage": "an Office file that is locked with a password. Save a copy without one.",
    "__substg1.0_": "an Outlook message (.msg), which cannot be read. Save it as .eml.",
    "PowerPoint Document": f"an old PowerPoint file (.ppt), which cannot be read. {_SLIDES_FIX}",
    "WordDocument": f"an old Word file (.doc), which cannot be read. {_WORD_FIX}",
    "Workbook": f"an old Excel file (.xls), which cannot be read. {_TABLE_FIX}",
}


def binary_format(source: Source) -> str | None:
    """Give "pdf" or "docx" if the file's bytes show that it is one."""
    head = source.head()
    if head.startswith(PDF_MARK):
        return "pdf"
    is_word = head.startswith(ZIP_MARK) and any(n.startswith("word/") for n in _zip_names(source))
    return "docx" if is_word else None


def refuse_other_file(source: Source) -> None:
    """Raise an error that says what the file is, if it is an office file that has no reader."""
    head, kind = source.head(), None
    if head.startswith(b"{\\rtf"):
        kind = f"an RTF file, which cannot be read. {_WORD_FIX}"
    elif head.startswith(ZIP_MARK):
        names = _zip_names(source)
        kinds = (k for start, k in _ZIP_KINDS.items() if any(n.startswith(start) for n in names))
        kind = next(kinds, None)
    elif head.startswith(OLD_OFFICE_MARK):
        source.file.seek(0)
        data = source.file.read(_LONGEST_SEARCH)
        kinds = (k for name, k in _OLD_OFFICE_KINDS.items() if name.encode("utf-16-le") in data)
        kind = next(kinds, "an old Word or Excel file, or the like. Save it as .docx or CSV.")
    if kind:
        raise EduError(f"{source.place} is {kind}")


def _zip_names(source: Source) -> list[str]:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        return zipfile.ZipFile(source.file).namelist()
    return []
