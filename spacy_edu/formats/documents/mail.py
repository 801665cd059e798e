"""Mail files (.eml). The standard library decodes the message."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from importlib.util import find_spec
from typing import cast

import chardet

from ...data.document import Document
from ...data.kinds import HEADING
from ...data.markup import GIVEN
from ...errors import EduError, some_of, warn
from ...layout.auto import auto_outline
from ...layout.given import with_title
from ...layout.structure import with_outline
from ..source import Source
from .blocks import FileBlock, Run
from .builder import build_document
from .html import fitting_encoding, html_blocks
from .signatures import refuse_other_file

_HEADERS = ("from", "to", "subject", "date", "message-id", "content-type", "received")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# In "format=flowed", a line that ends in a space goes on in the next line of the same quotation.
_FLOWED_BREAK = re.compile(r"^(>*)(?!>| ?-- $).* \n(?=\1(?!>) ?\S)", re.MULTILINE)


def read(source: Source) -> Iterator[Document]:
    """Read a mail as one document: its subject as a heading, and then its body."""
    try:
        message = _message(source)
        subject = " ".join(_subject(message, source).split())
        plain, html = (_body(message, subtype, source) for subtype in ("plain", "html"))
        attachments = [name for part in message.walk() if (name := _attachment_name(part))]
    except RecursionError:
        raise EduError(f"{source.place}: the mail's parts are nested too deep to read.") from None
    if attachments:
        warn(f"{source.place}: attachments are not read: {some_of(attachments)}.")
    if plain.strip() or not html:
        yield _plain_document(source.name, subject, plain)
    elif find_spec("lxml"):
        # The subject outranks the body's headings.
        blocks = html_blocks(html, source.place)
        for block in blocks:
            block.level += block.kind == HEADING
        yield build_document(source.name, [FileBlock(HEADING, [Run(subject)], 1), *blocks])
    else:
        raise EduError(
            f"{source.place}: to read a mail whose body is HTML, run in a clone of spacy-edu: pip "
            'install ".[documents]"'
        )


def _message(source: Source) -> EmailMessage:
    refuse_other_file(source)
    source.file.seek(0)
    data = source.file.read()
    if data.startswith(_UTF16_MARKS):  # an editor saved it
        data = data.decode("utf-16", errors="replace").encode()
    data = data.removeprefix(b"\xef\xbb\xbf").removesuffix(b"\x1a").lstrip()
    message = message_from_bytes(re.sub(rb"\r{1,2}\n", b"\n", data), policy=policy.default)
    if not any(header in message for header in _HEADERS):
        raise EduError(
            f"{source.place} is no mail: it does not start with headers such as From and Subject. "
            "For plain text, pass --from txt."
        )
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise EduError(f"{source.place} is encrypted or sealed. Save its text from a mail program.")
    if message.get_content_maintype() == "multipart" and not message.is_multipart():
        raise EduError(f"{source.place} is damaged: the mail's parts are missing. Save it again.")
    return message


def _subject(message: EmailMessage, source: Source) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    if not raw.isascii():  # old programs write it in the body's encoding, and don't say so
        raw = _decoded(raw.encode(errors="surrogateescape"), message, source)
    return str(policy.default.header_fetch_parse("subject", raw))


def _body(message: EmailMessage, subtype: str, source: Source) -> str:
    """Give the decoded text of the body in "plain" or "html", or "" if there is none."""
    first = message.get_body((subtype,))
    if first is None:
        return ""
    # A picture or a file in the middle of a mail cuts its body into several parts.
    siblings = list(message.iter_parts()) if message.get_content_subtype() == "mixed" else []
    parts = [
        part
        for part in (siblings if first in siblings else [first])
        if part.get_content_type() == first.get_content_type() and not _attachment_name(part)
    ]
    return "\n\n".join(_text(cast(EmailMessage, part), source) for part in parts or [first])


def _text(part: EmailMessage, source: Source) -> str:
    text = _decoded(cast(bytes, part.get_payload(decode=True)), part, source)
    text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")
    if str(part.get_param("format")).lower() != "flowed":
        return text
    drops_space = str(part.get_param("delsp")).lower() == "yes"
    kept, position = [], 0
    for found in _FLOWED_BREAK.finditer(text):
        kept.append(text[position : found.end() - 1 - drops_space])
        position = found.end() + len(found[1])
        position += text.startswith(" ", position)
    return "".join([*kept, text[position:]])


def _decoded(data: bytes, part: EmailMessage, source: Source) -> str:
    encoding = (
        source.given_encoding
        or fitting_encoding(data, part.get_content_charset("utf-8"))
        or chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    )
    return data.decode(encoding or "utf-8", errors="replace")


def _attachment_name(part: MIMEPart) -> str | None:
    """Name a part that is an attached file. A picture inside the text is none."""
    if part.is_attachment() or (part.get_filename() and part.get_content_maintype() != "image"):
        return part.get_filename() or part.get_content_type()
    return None


def _plain_document(name: str, subject: str, body: str) -> Document:
    """Make a document of a typed body, whose blocks are guessed as a text file's are."""
    outline = auto_outline(re.sub(r"\A\s*\n", "", body).rstrip())
    if subject:
        outline = with_title(subject, outline)
    return with_outline(Document(name, outline.text), outline, GIVEN)
