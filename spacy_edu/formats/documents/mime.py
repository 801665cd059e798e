"""Decodes a mail's headers and the text of its parts. The standard library finds the parts."""

import binascii
import re
from contextlib import suppress
from copy import copy
from email import message_from_bytes
from email.errors import InvalidBase64LengthDefect
from email.message import Message
from email.policy import Compat32
from itertools import groupby
from typing import cast

from .charsets import decoded, decoded_page

_ENCODED_WORD = re.compile(r"=\?([\w.:-]*)(?:\*[\w-]*)?\?([bq])\?([^?]*)\?=", re.I | re.A)
_QUOTED_LINE = re.compile(r"(>*)( ?)(.*)")


class _RawHeaders(Compat32):
    """Leaves headers as they are. The default policy fails on some, and is slow on long ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if name.lower() == "content-transfer-encoding":
            return _token(value)
        return value.strip()


def parsed_message(data: bytes) -> Message:
    """Parse a mail, in any kind of line ends."""
    data = re.sub(rb"\r{1,2}\n", b"\n", data) if b"\n" in data else data.replace(b"\r", b"\n")
    return message_from_bytes(data.lstrip(), policy=_RawHeaders())


def content_type(part: Message) -> str:
    """Give a part's type, as in "text/html", less any comment that follows it."""
    return _token(part.get_content_type())


def parameter(part: Message, name: str, header: str = "content-type") -> str:
    """Give a header's parameter, or "" if it is missing or beyond repair."""
    with suppress(TypeError, ValueError):
        value = part.get_param(name, "", header)
        if isinstance(value, tuple):  # it names its own charset
            return decoded(value[2].encode("latin-1", "replace"), value[0] or "")
        return header_text(value)
    return ""


def header_text(raw: str, label: str = "") -> str:
    """Decode a header's value. Old programs write it in the body's charset, which is `label`."""
    if not raw.isascii() or "\x1b" in raw:
        is_wide = label.lower().startswith(("utf-16", "utf-32"))  # a header never is
        raw = decoded(raw.encode(errors="surrogateescape"), "" if is_wide else label)
    pieces: list[tuple[str, bytes]] = []
    position = 0
    for word in _ENCODED_WORD.finditer(raw):
        if (between := raw[position : word.start()]).strip():
            pieces.append(("utf-8", between.encode()))
        content = word[3].encode()
        is_base64 = word[2] in "bB"
        data = _from_base64(content) if is_base64 else binascii.a2b_qp(content, header=True)
        pieces.append((word[1].lower(), data))
        position = word.end()
    # Some programs cut a letter's bytes between two encoded words.
    texts = (
        decoded(b"".join(data for _, data in group), charset)
        for charset, group in groupby(pieces, lambda piece: piece[0])
    )
    return " ".join(("".join(texts) + raw[position:]).split())


def part_text(part: Message, given_encoding: str | None = None) -> str:
    """Give the text of a part that holds no other parts."""
    data = _content(part)
    decode = decoded_page if content_type(part).endswith(("html", "xhtml+xml")) else decoded
    label = _token(parameter(part, "charset"))
    text = data.decode(given_encoding, "replace") if given_encoding else decode(data, label)
    text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")
    if parameter(part, "format").lower() == "flowed" and decode is decoded:
        return _unflowed(text, drops_space=parameter(part, "delsp").lower() == "yes")
    return text


def _content(part: Message) -> bytes:
    """Give a part's bytes. Mend two faults of transport, at which the standard library gives up."""
    if part.get("content-transfer-encoding", "").lower() == "quoted-printable":
        part = copy(part)
        del part["content-transfer-encoding"]
        quoted = cast(bytes, part.get_payload(decode=True))
        return binascii.a2b_qp(re.sub(rb"=[ \t]+\n", b"=\n", quoted))  # lines get padded
    data = cast(bytes, part.get_payload(decode=True))
    is_cut_short = any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects)
    return _from_base64(data) if is_cut_short else data


def _unflowed(text: str, drops_space: bool) -> str:
    """Join each line that ends in a space to the next line of its quotation, as RFC 3676 says."""
    lines: list[list[str]] = []
    flows_at = None  # the quotation marks of a line that goes on
    for line in text.split("\n"):
        marks, stuffing, content = cast(re.Match[str], _QUOTED_LINE.match(line)).groups()
        if marks != flows_at or content in ("", "-- "):
            lines.append([marks + stuffing if marks else ""])
        flows_at = marks if content.endswith(" ") and content != "-- " else None
        lines[-1].append(content[:-1] if drops_space and flows_at is not None else content)
    return "\n".join(map("".join, lines))


def _from_base64(data: bytes) -> bytes:
    digits = re.sub(rb"[^A-Za-z0-9+/]", b"", data)
    return binascii.a2b_base64(digits[: len(digits) - (len(digits) % 4 == 1)] + b"==")


def _token(value: str) -> str:
    return re.split(r"[\s;(,\"']", value.strip(" \t\r\n\"'"), maxsplit=1)[0]
