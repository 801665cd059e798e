"""Which of a folder's files are read, and what is said of the others."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from spacy_edu import EduError, EduWarning, read, write
from spacy_edu.formats.catalogue import FORMATS

PAGE = "<!DOCTYPE html><h1>Page</h1><p>From the page.</p>"
MAIL = "From: a@example.com\nSubject: Mail\n\nFrom the mail.\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(cli):
    pass


def folder_with(files):
    for name, content in files.items():
        Path("docs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("docs", name).write_text(content)


def test_one_warning_counts_every_file_that_is_passed_over_by_its_kind(recwarn):
    others = ["a.edus", "x.png", "sub/y.PNG", "z.xlsx", "Makefile", "a.merge"]
    folder_with(dict.fromkeys(["a.txt", ".hidden", *others], "Hello"))
    assert [document.source for document in read("docs")] == ["docs/a.txt"]
    (warning,) = recwarn
    for part in ("6 file(s)", "2 .png", "1 .xlsx", "1 without an extension", "1 .edus", "1 .merge"):
        assert part in str(warning.message)


def test_without_the_extra_a_named_file_is_an_error_and_a_folders_file_is_counted(cli, monkeypatch):
    monkeypatch.setitem(FORMATS, "html", replace(FORMATS["html"], needs=("absent_library",)))
    folder_with({"a.md": "Hello", "a.html": PAGE, "web/b.htm": PAGE})
    with pytest.warns(EduWarning, match=r"1 \.html, 1 \.htm .*pip install .*\[documents\]"):
        assert [document.name for document in read("docs")] == ["a"]
    for path in ("docs/a.html", "docs/web"):
        with pytest.raises(EduError, match=r"pip install .*\[documents\]"):
            list(read(path))


def test_commands_that_need_edus_pass_over_web_pages_and_mail(cli):
    folder_with({"a.edus": "We left\nas it rained.\n", "a.html": PAGE, "b.eml": MAIL})
    code, output, errors = cli("convert", "docs", "--to", "edus")
    assert (code, output) == (0, "We left\nas it rained.\n") and "1 .html, 1 .eml" in errors
    assert json.loads(cli("evaluate", "docs", "--predicted", "docs", "--json")[1])["documents"] == 1


def test_a_page_that_we_wrote_is_not_read_from_a_folder():
    folder_with({"a.edus": "Hello\n", "b.html": PAGE})
    write(read("docs/a.edus"), "docs/shown.html")
    with pytest.warns(EduWarning, match=r"shown\.html: written by spacy-edu"):
        assert [document.name for document in read("docs")] == ["a", "b"]


@pytest.mark.parametrize("inputs", ["docs", "docs/*.*"])
def test_documents_that_differ_only_in_their_extension_each_get_an_output(cli, inputs):
    folder_with({"report.md": "Hello", "report.html": PAGE, "Report.eml": MAIL, "solo.eml": MAIL})
    assert cli("chunk", inputs, "-o", "out", "--model", "fast") == (0, "", "")
    outputs = {path.name: path.read_text() for path in Path("out").glob("*.jsonl")}
    assert sorted(outputs) == [
        "Report.eml.jsonl",
        "report.html.jsonl",
        "report.jsonl",
        "solo.jsonl",
    ]
    assert "From the page" in outputs["report.html.jsonl"] and "Hello" in outputs["report.jsonl"]


def test_a_damaged_document_in_a_folder_costs_the_others_nothing():
    folder_with({"a.txt": "Hello", "broken/b.docx": "not a Word file"})
    with pytest.warns(EduWarning, match=r"b\.docx.*left out"):
        assert [document.name for document in read("docs")] == ["a"]
    with pytest.raises(EduError, match=r"b\.docx"):
        list(read("docs/broken/b.docx"))
    with pytest.warns(EduWarning), pytest.raises(EduError, match="None of the 1 file"):
        list(read("docs/broken"))
