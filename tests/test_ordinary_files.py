"""A file as people really save it reads like the clean one."""

import csv

import pytest
from helpers import read_one, units

from spacy_edu import Document, EduError, read, write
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


def test_mixed_encodings_are_not_guessed_at(tmp_path):
    (tmp_path / "a.txt").write_bytes("café\n".encode() + "café\n".encode("cp1252"))
    with pytest.raises(EduError, match=r"a\.txt, line 2: .*--encoding"):
        read_one(tmp_path / "a.txt")
    (tmp_path / "a.txt").write_bytes("łódź".encode("cp1250"))
    assert read_one(tmp_path / "a.txt", encoding="cp1250").text == "łódź"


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
