"""Tables as people and spreadsheets save them."""

import csv
from pathlib import Path

import pytest
from helpers import read_one, saved, units

from spacy_edu import Document, EduError, EduWarning, read, write
from spacy_edu.data.document import edus_from_starts

pytestmark = pytest.mark.usefixtures("cli")
TEXT = "The café’s shut, because it is Sunday."


UNITS = ["The café’s shut,", "because it is Sunday."]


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


def test_our_own_table_with_its_header_retyped_and_a_total_below(tmp_path):
    write(Document("a", TEXT, edus_from_starts(TEXT, [17])), tmp_path / "a.csv")
    header, _, rows = (tmp_path / "a.csv").read_text("utf-8").partition("\n")
    retyped = header.replace("_", " ").title()
    (tmp_path / "a.csv").write_text(f"{retyped}\n{rows}Total,2\n", "utf-8")
    assert units(read_one(tmp_path / "a.csv")) == UNITS


def test_a_huge_cell_is_read_and_the_process_keeps_its_own_limit(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text\n1,{'a' * 200_000}\n")
    assert len(read_one(tmp_path / "a.csv").text) == 200_000 > csv.field_size_limit()


@pytest.mark.parametrize(
    "rows",
    [
        "1,text,We left.\n2,image,A dog.",
        "a,image,A dog.\nb,Text,We left.",
        "1,image,A dog.\n\n2,text,We left.",
        "1,text",
    ],
)
def test_a_cell_that_says_text_is_no_header(rows):
    with pytest.raises(EduError, match=r"'id', 'type', 'body'.*--column"):
        list(read(saved("a.csv", f"id,type,body\n{rows}\n")))


def test_stray_quotation_marks_join_no_rows_in_silence():
    texts = ['"Great, he said', "It broke.", 'It is 5"']
    table = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts, 1))
    assert [document.text for document in read(saved("a.tsv", table))] == texts
    assert read_one(saved("b.tsv", 'id\ttext\n1\t"Two\nlines"\n')).text == "Two\nlines"
    with pytest.warns(EduWarning, match="line 2: a quoted cell runs over"):
        read_one(saved("a.csv", table.replace("\t", ",")))


def test_group_names_above_the_header_are_no_header(tmp_path):
    (path := tmp_path / "a.csv").write_text("Details,,Values\nid,text,n\n1,We left.,2\n")
    assert read_one(path).text == "We left."


def test_a_guarded_header_survives_round_trips(cli):
    cli("segment", saved("a.csv", "text,=total\nHello,1\n"), "-o", "b.csv")
    assert cli("convert", "b.csv", "--to", "csv")[1] == Path("b.csv").read_text()
    assert read_one("b.csv").fields == {"=total": "1"}
