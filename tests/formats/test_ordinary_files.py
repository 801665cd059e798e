"""A file as people really save it reads like the clean one."""

import csv
import re

import pytest
from helpers import read_one, units

from spacy_edu import Document, read, write
from spacy_edu.data.document import edus_from_starts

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


@pytest.mark.parametrize(
    "content",
    [
        'id;text\n1;Yes, "fine"\n2;No\n',
        'sep=;\nid;text\n1;"Yes, ""fine"""\n2;No\n',
        'Survey, spring,,\n\nid, Text ,\n1,"Yes, ""fine""",\n,,\n\n2,No,\n',
        'id\ttext\n1\tYes, "fine"\n2\tNo',
        'text\nYes, "fine"\nNo\n',
    ],
)
def test_tables_from_spreadsheets(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    found = [(document.row, document.text) for document in read(tmp_path / "a.csv")]
    assert found == [(1, 'Yes, "fine"'), (2, "No")]


def test_a_quotation_mark_in_unquoted_tsv_is_text(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Go," she said.\n2\t"No\n')
    assert [document.text for document in read(tmp_path / "a.tsv")] == ['"Go," she said.', '"No']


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


def test_a_json_array_with_offsets_as_pandas_writes_them(tmp_path):
    edus = '[{"start_char": 0.0, "end_char": 1.0}, {"start_char": "2", "end_char": "3"}]'
    (tmp_path / "a.json").write_text(f'[\n  {{"text": "a b",\n "edus": {edus}}}\n]')
    assert units(read_one(tmp_path / "a.json")) == ["a", "b"]


def test_our_own_table_with_its_header_retyped_and_a_total_below(tmp_path):
    write(Document("a", TEXT, edus_from_starts(TEXT, [17])), tmp_path / "a.csv")
    header, _, rows = (tmp_path / "a.csv").read_text("utf-8").partition("\n")
    retyped = header.replace("_", " ").title()
    (tmp_path / "a.csv").write_text(f"{retyped}\n{rows}Total,2\n", "utf-8")
    assert units(read_one(tmp_path / "a.csv")) == UNITS


def test_a_huge_cell_is_read_and_the_process_keeps_its_own_limit(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text\n1,{'a' * 200_000}\n")
    assert len(read_one(tmp_path / "a.csv").text) == 200_000 > csv.field_size_limit()
