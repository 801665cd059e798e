"""One report reads alike in every format."""

import io
import json
import sys

import pytest
from helpers import SAMPLE, read_one

import spacy_edu
from benchmarks import documents as benchmark
from spacy_edu.cli.main import main


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """The folder of one report in each of the benchmark's formats."""
    folder = tmp_path_factory.mktemp("reports")
    (report,) = benchmark.reports(list(spacy_edu.read(SAMPLE / "dep")), 1)
    for extension, write in benchmark.WRITERS.items():
        write(report[:30], folder / f"report.{extension}")
    return folder


@pytest.mark.parametrize("extension", ["html", "docx", "pdf"])
def test_each_format_gives_the_edus_of_the_markdown(reports, fast, extension):
    expected, found = (benchmark.edus_of(fast, reports / f"report.{e}") for e in ("md", extension))
    assert len(expected) > 40
    assert benchmark.agreement(expected, found).prf()[2] >= (0.95 if extension == "pdf" else 0.99)


@pytest.mark.parametrize("extension", ["docx", "pdf"])
def test_word_and_pdf_are_known_by_their_bytes(reports, read, extension, monkeypatch, capsys):
    path = reports / f"report.{extension}"
    assert read("download", path.read_bytes()).text == read_one(path).text
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert main(["segment", "-", "--model", "fast", "--to", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == read_one(path).text
