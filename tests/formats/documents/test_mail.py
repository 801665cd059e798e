"""The reader of mail."""

import base64
import csv
import json
import re
from email.message import EmailMessage

import pytest
from helpers import read_one
from hypothesis import given, settings
from hypothesis import strategies as st
from web_pages import STYLE_SHEET, Words, pages

from spacy_edu import EduError, EduWarning
from spacy_edu.cli.main import main


def kinds(document):
    return [block.kind for block in document.blocks]


def mail(body, subject="Café plans", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", subject
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "latin-1"])
def test_a_mail_is_its_subject_and_its_decoded_body(read, charset, transfer):
    body = "Hello Zoë,\n\n- milk\n- eggs\n\n> You asked."
    document = read("a.eml", mail(body, charset=charset, cte=transfer).as_bytes())
    assert document.text == f"Café plans\n\n{body}"
    assert kinds(document) == ["heading", "paragraph", "item", "item", "quote"]
    assert {block.headings for block in document.blocks} == {("Café plans",)}


def test_a_mail_in_html_has_its_headings_under_the_subject(read):
    document = read("a.eml", mail("<h1>Menu</h1><p>Soup", subtype="html").as_bytes())
    assert document.text == "Café plans\n\nMenu\n\nSoup"
    assert document.blocks[-1].headings == ("Café plans", "Menu")


def test_a_mail_gives_its_body_once_and_names_its_attachments(read):
    message = mail("Soup")
    message.add_alternative("<p>Soup", subtype="html")
    message.add_attachment("Prices", filename="prices.txt")
    with pytest.warns(EduWarning, match="attachments are not read: prices.txt"):
        assert read("a.eml", message.as_bytes()).text == "Café plans\n\nSoup"


def part(text, kind="plain", headers=""):
    return f"Content-Type: text/{kind}; charset=utf-8\n{headers}\n{text}"


def multipart(kind, *parts, boundary=None):
    line = f"--{boundary or kind}"
    head = f"Content-Type: multipart/{kind}; boundary={line[2:]}\n\n"
    return head + "".join(f"{line}\n{each}\n" for each in parts) + f"{line}--\n"


def in_base64(content_type, data):
    head = f"Content-Type: {content_type}\nContent-Transfer-Encoding: base64\n\n"
    return head + base64.encodebytes(data).decode()


@st.composite
def mime_parts(draw, words, depth=0):
    """Draw a part of a mail, with a new word in each place that can hold text."""
    kinds = ["plain", "base64", "quoted", "inline", "html", "attachment", "related"]
    kinds += ["twins", "blank twin"]
    kind = draw(st.sampled_from(kinds + ["mixed", "signed", "unknown", "forwarded"] * (depth < 3)))
    boundary = words.hidden()
    match kind:
        case "plain":
            return part(words.shown())
        case "base64":
            charset = draw(st.sampled_from(["utf-8", "utf-16le", "utf-16be", "utf-16", "koi8-r"]))
            return in_base64(f"text/plain; charset={charset}", words.shown().encode(charset))
        case "quoted":
            wrapped = words.shown().replace("w", "=\n=77")
            return part(wrapped, headers="Content-Transfer-Encoding: quoted-printable\n")
        case "inline":
            return part(words.shown(), headers="Content-Disposition: inline; filename=a.txt\n")
        case "html":
            return part(STYLE_SHEET + draw(pages(words, is_whole_page=False)), "html")
        case "attachment":
            parts = [part(words.hidden(), headers="Content-Disposition: attachment\n")]
            kind = "mixed"
        case "twins" | "blank twin":
            word = words.shown()
            plain = word if kind == "twins" else draw(st.sampled_from(["", "\u200b", "See HTML"]))
            parts = draw(st.permutations([part(plain), part(f"<p>{word}", "html")]))
            kind = "alternative"
        case "related":
            parts = [part(words.shown(), "html"), in_base64("image/png", words.hidden().encode())]
        case "forwarded":
            head = f"Subject: {words.shown()}\nFrom: {words.shown()}\nX-Note: {words.hidden()}\n"
            return f"Content-Type: message/rfc822\n\n{head}{draw(mime_parts(words, depth + 1))}"
        case _:
            parts = [draw(mime_parts(words, depth + 1)) for _ in range(draw(st.integers(1, 3)))]
    if kind == "signed":
        parts.append(f"Content-Type: application/pgp-signature\n\n{words.hidden()}")
    return multipart(kind, *parts, boundary=boundary) + words.hidden()


@pytest.mark.filterwarnings("ignore:.*attachments are not read")
@settings(max_examples=100)
@given(st.data(), st.sampled_from(["\n", "\r\n", "\r"]))
def test_each_visible_word_is_read_once_and_in_order_and_no_hidden_word(
    tmp_path_factory, data, line_end
):
    words = Words()
    content = f"Subject: {words.shown()}\nTo: {words.hidden()}\n{data.draw(mime_parts(words))}"
    path = tmp_path_factory.getbasetemp() / "generated.eml"
    path.write_bytes(content.replace("\n", line_end).encode())
    assert re.findall(r"[vh]\d+w", read_one(path).text) == words.visible


FLOWED = "Content-Type: text/plain; format=flowed"
FORWARDED = "Content-Type: message/rfc822\n\nFrom: Bo\nSubject: B\n\nHi"
BODIES = {
    "a part after the alternatives": (
        multipart("mixed", multipart("alternative", part("One"), part("One", "html")), part("Two")),
        "One\n\nTwo",
    ),
    "plain text that has every word": (
        multipart("alternative", part("*One* two"), part("<b>One</b> two", "html")),
        "*One* two",
    ),
    "plain text that hides a struck price": (
        multipart("alternative", part("90 60"), part("<s>90</s> 60", "html")),
        "~~90~~ 60",
    ),
    "a forwarded mail": (
        multipart("mixed", part("See."), FORWARDED),
        "See.\n\nB\n\nFrom: Bo\n\nHi",
    ),
    "a forwarded mail in base64": (in_base64("message/rfc822", b"Subject: B\n\nHi"), "B\n\nHi"),
    "the footer of a mail": (part("Hi<footer>Ann</footer>", "html"), "Hi\n\nAnn"),
    "flowed lines": (
        f"{FLOWED}\n\n> It was \n> cold.\n\nSo we \nleft.\n-- \nAnn",
        "> It was cold.\n\nSo we left.\n-- \nAnn",
    ),
    "stuffed lines": (f"{FLOWED}; delsp=yes\n\nWe got \n  a ho \nse.\n", "We got a hose."),
    "padded lines": ("Content-Transfer-Encoding: quoted-printable\n\nag= \nain", "again"),
    "a bad byte": (in_base64("text/plain; charset=utf-8", b"Zo\xc3\xab\x92s"), "Zoë\ufffds"),
    "UTF-16 with no zero byte": (
        in_base64("text/plain; charset=utf-16le", "“你好吗”".encode("utf-16le")),
        "“你好吗”",
    ),
    "a browser's label": (in_base64("text/plain; charset=latin1", b"5 \x80"), "5 €"),
    "a label in the HTML": (in_base64("text/html", b"<meta charset=koi8-r>\xe4\xc1"), "Да"),
    "a label that means nothing": (in_base64("text/plain; charset=hex", "Zoë".encode()), "Zoë"),
    "base64 that was cut short": (in_base64("text/plain", b"Hello you")[:-4], "Hello"),
    "a parameter that was cut short": ("Content-Type: text/plain; charset*\n\nHi", "Hi"),
    "parameters that clash": ("Content-Type: text/plain; a*=1; a*0=2\n\nHi", "Hi"),
}


@pytest.mark.parametrize("case", BODIES)
def test_no_body_is_lost_or_changed(read, case):
    content, text = BODIES[case]
    assert read("a.eml", f"Subject: A\n{content}").text == f"A\n\n{text}"


@pytest.mark.parametrize(
    ("written", "subject"),
    [
        ("Re: =?iso-8859-1?q?caf=E9?= =?utf-8?b?IOKCrA==?= 5", "Re: café € 5"),
        ("=?utf-8?q?caf=C3?=\n =?utf-8?q?=A9?=", "café"),
        ("\n ".join(["=?utf-8?q?caf=C3=A9_?="] * 4000), " ".join(["café"] * 4000)),
        ("café", "café"),
    ],
    ids=["two charsets", "a letter cut in two", "very long", "not encoded"],
)
def test_a_subject_is_decoded(read, written, subject):
    assert read("a.eml", f"Subject: {written}\n\nHi").text == f"{subject}\n\nHi"


SIGNED = "From: =?utf-8?q?Zo=C3=AB?= <zoe@example.org>\nDate: Tue, 3 Mar 2026 09:30:00 +0100\n\nHi."


@pytest.mark.parametrize("command", ["segment", "chunk"])
@pytest.mark.parametrize("extension", ["jsonl", "csv"])
def test_the_sender_and_the_date_reach_the_records(tmp_path, command, extension):
    (tmp_path / "a.eml").write_text(SIGNED)
    output = tmp_path / f"out.{extension}"
    main([command, str(tmp_path / "a.eml"), "-o", str(output), "--model", "fast"])
    lines = output.read_text("utf-8-sig").splitlines()
    (record,) = map(json.loads, lines) if extension == "jsonl" else csv.DictReader(lines)
    assert record["sender"] == "Zoë <zoe@example.org>"
    assert record["date"] == "2026-03-03T09:30:00+01:00"


def test_a_date_that_cannot_be_parsed_stays_as_written(read):
    assert read("a.eml", "Date: last Tuesday\n\nHi").fields == {"date": "last Tuesday"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Just some text.", "is no mail"),
        ("Subject: A\nContent-Type: multipart/mixed; boundary=b\n\nText", "is damaged"),
        ("Subject: A\nContent-Type: application/pkcs7-mime\n\nAAAA", "is encrypted"),
        (
            "".join(
                f"Content-Type: multipart/mixed; boundary={n}x\n\n--{n}x\n" for n in range(2000)
            ),
            "nested too deep",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_mail_that_cannot_be_read_says_why(read, content, message):
    with pytest.raises(EduError, match=message):
        read("a.eml", content)
