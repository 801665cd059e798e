"""Mail files (.eml): the subject, and then every part that a mail program shows as text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from email.message import Message
from email.utils import parsedate_to_datetime
from importlib.util import find_spec
from typing import NamedTuple, cast

from ...data.document import Document
from ...data.kinds import HEADING
from ...data.markup import GIVEN
from ...errors import EduError, some_of, warn
from ...layout.auto import auto_outline
from ...layout.outline import LONGEST_TITLE, Outline
from ...layout.structure import with_outline
from ..source import Source
from .blocks import FileBlock, Run, as_cell, text_of
from .builder import outline_of
from .html import html_blocks
from .mime import content_type, header_text, parameter, parsed_message, part_text
from .signatures import refuse_other_file

_HEADERS = ("from", "to", "subject", "date", "message-id", "content-type", "received")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_HTML = ("text/html", "application/xhtml+xml")
# Text that is meant for programs.
_DATA = re.compile(r"text/(?:x-)?(?:v?calendar|vcard|directory|css|javascript|rtf|amp|watch)")
# What servers send about a mail. The content of such a part is written as headers.
_REPORTS = ("delivery-status", "disposition-notification", "feedback-report")
_WORD = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(r"https?://\S+")
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u034f\xad\0"


def read(source: Source) -> Iterator[Document]:
    """Read a mail as one document. Its fields are the `sender` and the `date`."""
    reader = _PartReader(source.place, source.given_encoding)
    try:
        message = _message(source)
        outline = _outline(reader.header(message, "subject"), reader.bodies(message, is_root=True))
    except RecursionError:
        raise EduError(f"{source.place}: the mail's parts are nested too deep to read.") from None
    if reader.unread:
        warn(f"{source.place}: attachments are not read: {some_of(reader.unread)}.")
    fields = {
        "sender": reader.header(message, "from"),
        "date": _iso_date(reader.header(message, "date")),
    }
    document = Document(source.name, outline.text, fields={k: v for k, v in fields.items() if v})
    yield with_outline(document, outline, GIVEN)


def _message(source: Source) -> Message:
    refuse_other_file(source)
    source.file.seek(0)
    data = source.file.read()
    if data.startswith(_UTF16_MARKS):  # an editor saved it
        data = data.decode("utf-16", errors="replace").encode()
    message = parsed_message(data.removeprefix(b"\xef\xbb\xbf").removesuffix(b"\x1a"))
    if not any(header in message for header in _HEADERS):
        raise EduError(
            f"{source.place} is no mail: it does not start with headers such as From and Subject. "
            "For plain text, pass --from txt."
        )
    if content_type(message).endswith(("/encrypted", "pkcs7-mime")):
        raise EduError(f"{source.place} is encrypted or sealed. Save its text from a mail program.")
    if message.get_content_maintype() == "multipart" and not message.is_multipart():
        raise EduError(f"{source.place} is damaged: the mail's parts are missing. Save it again.")
    return message


def _iso_date(written: str) -> str:
    try:
        return parsedate_to_datetime(written).isoformat()
    except (ValueError, OverflowError):
        return written


class _Forwarded(NamedTuple):
    """A mail inside a mail."""

    subject: str
    bodies: Sequence["Body"]


# Typed text, the blocks of HTML, or another mail.
Body = str | list[FileBlock] | _Forwarded


@dataclass
class _PartReader:
    """Walks a mail's parts by the rules of MIME. `unread` names the parts that it passes over."""

    place: str
    given_encoding: str | None
    unread: list[str] = field(default_factory=list)

    def header(self, message: Message, name: str) -> str:
        raw, label = message.get(name, ""), self.given_encoding
        if not (label or raw.isascii()):
            label = next(filter(None, (parameter(p, "charset") for p in message.walk())), "")
        return header_text(raw, label or parameter(message, "charset"))

    def bodies(self, part: Message, is_root: bool = False) -> list[Body]:
        """Give the texts that a part shows, in order."""
        kind, shown_as = content_type(part), part.get_content_disposition()
        name = parameter(part, "filename", "content-disposition") or parameter(part, "name")
        is_text = kind.startswith(("text/", "message/")) or kind in _HTML
        is_attached = shown_as == "attachment" or (name and shown_as != "inline")
        if not kind.startswith("multipart/") and (
            not is_text or (not is_root and (is_attached or _DATA.match(kind)))
        ):
            is_picture = kind.startswith("image/") and shown_as != "attachment" and not is_root
            if not (is_picture or kind.endswith("-signature")):
                self.unread.append(name or kind)
            return []
        if not part.is_multipart():
            text = part_text(part, self.given_encoding)
            return [self._html(text) if kind in _HTML else text]
        parts = cast(list[Message], part.get_payload())
        if kind == "multipart/alternative":
            return self._best_alternative(parts)
        if kind.startswith("multipart/"):
            if start := parameter(part, "start").strip("<>"):
                parts = sorted(parts, key=lambda p: p.get("content-id", "").strip("<>") != start)
            return [body for each in parts for body in self.bodies(each)]
        if part.get("content-transfer-encoding", "").lower() == "base64":
            parts[0]["content-transfer-encoding"] = "base64"
            parts = [parsed_message(cast(bytes, parts[0].get_payload(decode=True) or b""))]
        return [self._inner(each, is_report=kind.endswith(_REPORTS)) for each in parts]

    def _inner(self, message: Message, is_report: bool) -> _Forwarded:
        """Read a forwarded mail with the headers that are shown, or the fields of a report."""
        names = message.keys() if is_report else ("From", "Date", "To", "Cc")
        values = ((name, self.header(message, name)) for name in dict.fromkeys(names))
        lines = [f"{name}: {value}" for name, value in values if value]
        head = [FileBlock(runs=[Run(line)], is_next_line=True) for line in lines]
        subject = "" if is_report else self.header(message, "subject")
        return _Forwarded(subject, [head, *self.bodies(message, is_root=True)])

    def _html(self, html: str) -> list[FileBlock]:
        if not find_spec("selectolax"):
            raise EduError(
                f"{self.place}: to read a mail whose body is HTML, run in a clone of spacy-edu: "
                'pip install ".[documents]"'
            )
        return html_blocks(html, self.place)

    def _best_alternative(self, parts: Sequence[Message]) -> list[Body]:
        """Take the plain text, unless it lacks words of the version that a mail program shows."""
        best: list[Body] = []
        for part in sorted(parts, key=lambda part: content_type(part) != "text/plain"):
            words = _words(best)
            if words and not (content_type(part) in (*_HTML, "text/plain") or part.is_multipart()):
                continue
            if words and not find_spec("selectolax"):
                break
            other = self.bodies(part)
            other_words = _words(other)
            # HTML that is all pictures, with a line of small print, says less than its twin.
            is_far_shorter = len(words) > max(50, 5 * len(other_words))
            if not words or not (other_words <= words or is_far_shorter):
                best = other or best
        return best


def _words(bodies: Sequence[Body]) -> set[str]:
    """Give the words of these bodies. A word that is struck out differs from one that stands."""
    words: set[str] = set()
    for body in bodies:
        if isinstance(body, _Forwarded):
            words |= _words([body.subject, *body.bodies])
            continue
        runs = [Run(body)] if isinstance(body, str) else as_cell(body)
        words.update(_WORD.findall(_ADDRESS.sub("", text_of(runs)).casefold()))
        words.update(f"~{run.text}" for run in runs if run.is_struck)
    return words


def _outline(subject: str, bodies: Sequence[Body]) -> Outline:
    """Outline a mail: its subject as the heading above all others, and then its bodies."""
    parts = [outline_of([FileBlock(HEADING, [Run(subject)])])]
    for body in bodies:
        if isinstance(body, _Forwarded):
            parts.append(_outline(*body))
        elif not isinstance(body, str):
            parts.append(outline_of(body))
        elif body.translate(dict.fromkeys(map(ord, _INVISIBLE))).strip():
            parts.append(auto_outline(re.sub(r"\A\s*\n", "", body).rstrip()))
    title = (parts[0].text[:LONGEST_TITLE],) if parts[0].text else ()
    parts = [part for part in parts if part.text]
    whole, shift = Outline("\n\n".join(part.text for part in parts)), 0
    for part in parts:
        whole.flags[shift : shift + len(part.text)] = part.flags
        whole.spellings |= {offset + shift: spelt for offset, spelt in part.spellings.items()}
        whole.sentence_starts |= {offset + shift for offset in part.sentence_starts}
        above = title if shift else ()
        whole.regions += (
            replace(r, start=r.start + shift, end=r.end + shift, headings=(*above, *r.headings))
            for r in part.regions
        )
        shift += len(part.text) + 2
    return whole
