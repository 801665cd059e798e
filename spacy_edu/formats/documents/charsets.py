"""Decodes a page or a part of a mail by its charset's label, as browsers and mail programs do."""

import codecs
import re
from contextlib import suppress

import chardet
import webencodings

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's, which it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta\s(?:[^<>]{0,200}[\s;"'])?charset|\?xml[^<>]{0,50}encoding)"""
    rb"""\s*=[\s"']*([\w:.-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_CONTROL_CODE = re.compile(rb"[\0-\x08\x0e-\x19\x1c-\x1f]")
_HEAD_BYTES = 1 << 16
_BAD = "\ufffd"
_STRAY_BYTES = 2


def decoded(data: bytes, label: str = "") -> str:
    """Decode bytes that are said to be in this charset. A bad byte costs one character."""
    encoding = marked_encoding(data) or fitting_encoding(data, label)
    if encoding is None and len(data) - len(data.decode("ascii", "ignore")) > _STRAY_BYTES:
        encoding = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    return data.decode(encoding or "cp1252", "replace").removeprefix("\ufeff")


def decoded_page(data: bytes, label: str = "") -> str:
    """Decode HTML. A label from outside the page counts before the page's own."""
    return decoded(data, label or declared_label(data))


def declared_label(page: bytes) -> str:
    """Give the charset that a page's <meta> or XML declaration names, or "" if there is none."""
    labels = (
        found[1].decode() for found in _DECLARATION.finditer(page, 0, _HEAD_BYTES) if found[1]
    )
    return next((label for label in labels if _codec(label)), "")


def marked_encoding(data: bytes) -> str | None:
    """Give the encoding that a byte-order mark shows, if there is one."""
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)


def is_utf8(data: bytes) -> bool:
    """Tell whether there are characters in UTF-8 beyond ASCII, and at most a few stray bytes.

    chardet rules UTF-8 out for one bad byte, which would garble every accent. Other encodings have
    valid sequences by chance, but fewer than bad bytes, which often come in runs.
    """
    text = data.decode(errors="replace")
    bad = len(text) - len(data.decode(errors="ignore"))
    good = len(text) - len(text.encode("ascii", errors="ignore")) - bad
    return good > 0 and good >= bad + 2 * min(bad, text.count(_BAD * 2))


def fitting_encoding(data: bytes, label: str) -> str | None:
    """Give Python's codec for bytes with this label, or None if the bytes contradict the label.

    Editors save a file as UTF-8 and leave its label as it was, so UTF-8 is known by its bytes.
    """
    codec = _codec(label) or "utf-8"
    if codec.startswith(("utf-16", "utf-32")):
        if label.lower() == "utf-16" and data[::2].count(0) > data[1::2].count(0):
            return "utf-16-be"
        # In these encodings, a text with a space or a tag has zero bytes or other control codes.
        if _CONTROL_CODE.search(data) or not (b" " in data or b"<" in data):
            return codec
        codec = "utf-8"
    if data.isascii():
        return codec
    if is_utf8(data):
        return "utf-8"
    errors = data.decode(codec, "replace").count(_BAD)
    return codec if codec != "utf-8" and errors <= _STRAY_BYTES + len(data) // 1000 else None


def _codec(label: str) -> str | None:
    """Give Python's codec for a label. Mail has some labels that the web has given up."""
    found = webencodings.lookup(label) if label.isascii() else None
    if found and found.name not in ("replacement", "x-user-defined"):
        return "gb18030" if found.name == "gbk" else found.codec_info.name
    with suppress(LookupError, ValueError):
        b"a\xff".decode(label, "replace")
        name = codecs.lookup(label).name
        return None if name.endswith(("punycode", "escape")) else name  # these are no charsets
    return None
