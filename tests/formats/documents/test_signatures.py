"""Files that cannot be read are named for what they are."""

import io
import zipfile

import pytest

from spacy_edu import EduError


def zipped(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, "<a/>")
    return file.getvalue()


def old_office(stream):
    return b"\xd0\xcf\x11\xe0" + bytes(508) + stream.encode("utf-16-le")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", old_office("WordDocument"), "is no office file"),
        ("a.docx", old_office("EncryptedPackage"), "locked with a password"),
        ("a.xlsx", old_office("EncryptedPackage"), "locked with a password"),
        ("a.msg", old_office("__substg1.0_0037001F"), "Outlook message.*Save it as .eml"),
        ("a.xls", b"<html><table>", "Pass --from html"),
        ("a.pptx", b"%PDF-1.4", "Pass --from pdf"),
        ("a.pptx", zipped("ppt/presentation.xml"), "a.pptx is damaged"),
        ("a.epub", zipped("content.xml"), "a.epub is damaged"),
        ("a.rtf", b"{\\rtf1 Text", "cut short"),
        ("a.pdf", b"<html>Not found</html>", "is no PDF file"),
        ("a.docx", b"", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_for_what_it_is(read, name, content, message):
    with pytest.raises(EduError, match=message):
        read(name, content)
