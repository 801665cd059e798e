"""The output says where a text came from, and reading the output back keeps that."""

import csv
import io
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import read_one

from spacy_edu import Document, EduWarning, read, write
from spacy_edu.data.document import Origin, edus_from_starts
from spacy_edu.data.kinds import BlockStart
from spacy_edu.layout.structure import with_structure

TEXT = "Plans\n\nWe left [1]\n\nFree\n\nNo refunds."
STARTS = [0, 7, 20, 26]
BLOCKS = [
    BlockStart(0, "heading", level=1),
    BlockStart(7, "paragraph"),
    BlockStart(20, "heading", level=2),
    BlockStart(26, "paragraph"),
]
REPORT = Document(
    "report",
    TEXT,
    edus_from_starts(TEXT, STARTS),
    blocks=BLOCKS,
    source="docs/report.pdf",
    origins=[Origin(0, 1), Origin(20, 2)],
)


@pytest.fixture(autouse=True)
def in_an_empty_folder(cli):
    pass


def records_in(name):
    lines = Path(name).read_text("utf-8").splitlines()
    return list(csv.DictReader(lines) if name.endswith("csv") else map(json.loads, lines))


@pytest.mark.parametrize("route", ["jsonl csv jsonl csv", "csv csv jsonl jsonl", "spacy jsonl"])
def test_files_of_one_name_are_told_apart_however_often_they_are_converted(cli, route):
    for folder in "ab":
        Path("docs", folder).mkdir(parents=True)
        Path("docs", folder, "README.edus").write_text("Hello\n")
    source = "docs"
    for step, extension in enumerate(route.split()):
        assert cli("convert", source, "-o", source := f"{step}.{extension}") == (0, "", "")
        paths = ["docs/a/README.edus", "docs/b/README.edus"]
        assert [document.source for document in read(source)] == paths
        if extension != "spacy":
            assert [record["source"] for record in records_in(source)] == paths
            assert "input_source" not in Path(source).read_text()
    assert "source" not in next(read(f"0.{route.split()[0]}")).fields


@pytest.mark.parametrize("extension", ["jsonl", "csv"])
def test_a_records_source_and_page_fields_keep_their_names_and_values(cli, extension):
    record = {"text": "Hello", "source": "wire.pdf", "edus": ["Hello"], "page": "7"}
    Path("0.jsonl").write_text(json.dumps(record))
    for old, new in (("0.jsonl", f"1.{extension}"), (f"1.{extension}", f"2.{extension}")):
        cli("convert", old, "-o", new)
        (found,) = records_in(new)
        assert (found["source"], found["page"]) == ("wire.pdf", "7") and "input" not in str(found)
        assert {"source": "wire.pdf", "page": "7"}.items() <= read_one(new).fields.items()


@pytest.mark.parametrize("extension", ["jsonl", "csv"])
def test_standard_input_has_no_source(cli, monkeypatch, extension):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Hello")))
    code, output, _ = cli("convert", "-", "--from", "edus", "--to", extension)
    assert code == 0 and "Hello" in output and "source" not in output


def test_a_table_has_pages_and_times_and_gives_them_back():
    talk = replace(REPORT, name="talk", source="talk.vtt", origins=[Origin(0, None, 1.5)])
    write([replace(REPORT, name="plain", source="a.md", origins=()), REPORT, talk], "a.csv")
    cells = [(row["page"], row["start_time"]) for row in records_in("a.csv")]
    assert cells == [("", "")] * 4 + [("1", "")] * 2 + [("2", "")] * 2 + [("", "1.5")] * 4
    header, _, rows = Path("a.csv").read_text().partition("\n")
    Path("retyped.csv").write_text(f"{header.upper()}\n{rows}")
    for name in ("a.csv", "retyped.csv"):
        found = [(document.origins, document.fields) for document in read(name)]
        assert found == [([], {}), (REPORT.origins, {}), (talk.origins, {})]


@pytest.mark.parametrize("document", [REPORT, with_structure(REPORT, "auto")])
def test_json_lines_keep_given_blocks_and_origins(document):
    write(document, "a.jsonl")
    found = read_one("a.jsonl")
    assert (found.blocks, found.markup) == (document.blocks, document.markup)
    assert (found.origins, found.fields) == (REPORT.origins, {"id": "report"})


def test_headings_and_pages_last_from_one_command_to_the_next(cli):
    write(REPORT, "a.jsonl")
    assert cli("segment", "a.jsonl", "-o", "b.jsonl", "--model", "fast") == (0, "", "")
    assert cli("parse", "b.jsonl", "-o", "c.jsonl") == (0, "", "")
    assert records_in("c.jsonl")[0]["edus"][-1]["page"] == 2
    last = json.loads(cli("chunk", "c.jsonl", "--max-length", "20")[1].splitlines()[-1])
    assert last["headings"] == ["Plans", "Free"] and "text_structure" not in last


def test_guessed_blocks_are_not_written():
    write(with_structure(replace(REPORT, blocks=None, origins=()), "auto"), "a.jsonl")
    assert list(records_in("a.jsonl")[0]) == ["id", "text", "source", "edus"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "version 99"),
        ({"checksum": 0}, "the text was changed"),
        ({"blocks": [{"start": 999, "kind": "heading"}]}, "damaged"),
        ({"blocks": 3}, "damaged"),
        ({"origins": [{"start": 5}, {"start": 1}]}, "damaged"),
        ({"origins": [{"start": 0, "page": []}]}, "damaged"),
        ({"markup": {"runs": [[0, 10**12, 1]], "spellings": [], "sentence_starts": []}}, "damaged"),
    ],
)
def test_a_structure_that_does_not_fit_costs_only_itself(change, cause):
    write(REPORT, "a.jsonl")
    (record,) = records_in("a.jsonl")
    record["text_structure"] |= change
    Path("a.jsonl").write_text(json.dumps(record))
    with pytest.warns(EduWarning, match=f"line 1: text_structure is passed over.*{cause}"):
        document = read_one("a.jsonl")
    assert (len(document.edus), document.has_given_blocks, document.origins) == (4, False, ())
