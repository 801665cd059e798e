"""A file reads the same in any encoding and with any line ends. A bad byte costs only itself."""

import re
from pathlib import Path

import pytest
from helpers import read_one, saved, units
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu import Document, EduError, EduWarning, read, write
from spacy_edu.data.document import edus_from_starts

pytestmark = pytest.mark.usefixtures("cli")
RUSSIAN = "Мы ушли домой, потому что пошёл сильный дождь."


POLISH = "Wyszliśmy wcześniej, ponieważ padał deszcz."


TEXT = "The café’s shut, because it is Sunday."


UNITS = ["The café’s shut,", "because it is Sunday."]


SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n{text}\n \n\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.filterwarnings("ignore:.*is read as Windows")
@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("extension", ["edus", "jsonl", "csv", "tsv", "rs3", "conllu", "tok"])
def test_encodings_line_ends_and_capital_extensions(tmp_path, extension, saving):
    clean, messy = tmp_path / f"a.{extension}", tmp_path / f"B.{extension.upper()}"
    write(Document("a", TEXT, edus_from_starts(TEXT, [17])), clean)
    messy.write_bytes(SAVINGS[saving](clean.read_text("utf-8")))
    assert units(read_one(messy)) == UNITS


def test_a_guessed_encoding_is_named_once_and_a_given_one_wins(tmp_path, recwarn):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_bytes("A naïve plan failed.".encode("cp1252"))
    assert len(list(read(tmp_path))) == 2
    (warning,) = recwarn
    assert re.search(r"a\.txt is read as Windows-125\d.*--encoding", str(warning.message))
    assert read_one(tmp_path / "a.txt", encoding="cp1252").text == "A naïve plan failed."
    assert len(recwarn) == 1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Plain.", "ascii"), ("", "ascii"), *((TEXT, e) for e in ("utf-8", "utf-16", "utf-32"))],
)
def test_ascii_and_unicode_get_no_warning(tmp_path, recwarn, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_one(tmp_path / "a.txt").text == text and not recwarn


@pytest.mark.parametrize(
    ("name", "saved_as", "given"),
    [
        ("a.rs3", "iso-8859-2", None),
        ("a.txt", "iso-8859-2", None),
        ("a.rs3", "utf-8-sig", None),
        ("a.rs3", "utf-16", None),
        ("a.rs3", "cp852", "cp852"),
    ],
)
def test_a_declared_encoding_counts_unless_a_mark_or_the_user_says_otherwise(
    tmp_path, recwarn, name, saved_as, given
):
    content = '<rst><body><segment id="1">Wyszliśmy</segment></body></rst>'
    content = f'<?xml version="1.0" encoding="ISO-8859-2"?>{content}'
    (tmp_path / name).write_bytes(content.encode(saved_as))
    assert read_one(tmp_path / name, encoding=given).text == "Wyszliśmy" and not recwarn


@pytest.mark.filterwarnings("ignore:.*is read as Windows")
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "utf-16-le"),
        (RUSSIAN, "utf-16-be"),
        (POLISH, "cp1250"),
        ("Don’t go – it costs €5…", "cp1252"),
        ("He cried “CAFÉ” twice at the café.", "cp1252"),
        ("Plain. " * 40_000 + "Then the café closed.", "cp1252"),
        ("Plain. " * 40_000 + "Then the café closed.", "utf-8"),
        ("a" * 65_535 + "é", "utf-8"),
        ("\x1b[31mThe café\x1b[0m\0", "utf-8"),
        ("Dear ~{name~}, 1+AGE-2", "utf-8"),
    ],
    ids=lambda value: value[:12],
)
def test_an_encoding_is_found(text, encoding):
    assert read_one(saved("a.txt", text.encode(encoding))).text == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\x1a\ufeff")))
def test_any_utf_8_reads_as_itself(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(f"A {text}".encode())
    assert read_one(path, format="txt").text == f"A {text}"


@pytest.mark.parametrize("encoding", ["idna", "punycode", "undefined", "rot13", "a\0"])
def test_a_codec_that_is_not_for_files_is_refused(encoding):
    with pytest.raises(EduError, match="no known encoding"):
        read_one(saved("a.txt", "Hello"), encoding=encoding)


@pytest.mark.parametrize("text", [TEXT, RUSSIAN, "我们回家了，因为下雨。", "The café."])
@pytest.mark.parametrize("bad", [b"\x92", b"\xff", b"\xe2\x80"])
@pytest.mark.parametrize("extension", ["txt", "edus", "jsonl", "csv", "rs3", "conllu"])
def test_one_bad_byte_costs_one_character(recwarn, extension, bad, text):
    text += " It@s late."
    write(
        Document("a", text, edus_from_starts(text, [])),
        "a",
        format=extension.replace("txt", "edus"),
    )
    content = next(Path("a").glob("a.*")).read_bytes()
    document = read_one(saved(f"b.{extension}", content.replace(b"@", bad)))
    assert document.text.strip() == text.replace("@", "\ufffd")
    (warning,) = recwarn
    assert re.search(rf"b\.{extension}, line \d+: a byte is not valid utf-8", str(warning.message))


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("Café".encode("utf-16") + b"\x00\xdc" + "!".encode("utf-16-le"), "Café\ufffd!"),
        (b"\xef\xbb\xbfIt\x92s", "It\ufffds"),
        ("Café\n".encode() * 30_000 + b"caf\xe9", "Café\n" * 30_000 + "caf\ufffd"),
    ],
    ids=["UTF-16", "byte-order mark", "late"],
)
def test_a_bad_byte_is_placed_on_its_line(content, text):
    with pytest.warns(EduWarning, match=f"line {len(text.splitlines())}: a byte"):
        assert read_one(saved("a.txt", content)).text == text


def test_a_file_that_goes_on_in_another_encoding_is_refused():
    saved("a.txt", "The café.\n".encode() * 30_000 + RUSSIAN.encode("cp1251"))
    with pytest.raises(EduError, match=r"line 30001: .*--encoding"):
        read_one("a.txt")


@pytest.mark.filterwarnings("ignore:.*is read as Windows")
def test_bytes_that_are_utf_8_by_chance_do_not_decide():
    text = "Er sagte: „Das Haus ist groß“, und öffnete die Tür für die Gäste."
    assert read_one(saved("a.txt", text.encode("cp1252"))).text == text
