"""Which of a folder's files are read, and what is said of the others."""

import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import EDUS, TEXT, conllu_text, saved

from spacy_edu import EduError, EduWarning, read, write
from spacy_edu.formats.catalogue import FORMATS

PAGE = "<!DOCTYPE html><h1>Page</h1><p>From the page.</p>"
MAIL = "From: a@example.com\nSubject: Mail\n\nFrom the mail.\n"


pytestmark = pytest.mark.usefixtures("cli")


def folder_with(files):
    for name, content in files.items():
        Path("docs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("docs", name).write_text(content)


def test_one_warning_counts_every_file_that_is_passed_over_by_its_kind(recwarn):
    others = ["a.edus", "x.png", "sub/y.PNG", "z.bin", "Makefile", "a.merge"]
    folder_with(dict.fromkeys(["a.txt", ".hidden", *others], "Hello"))
    assert [document.source for document in read("docs")] == ["docs/a.txt"]
    (warning,) = recwarn
    for part in ("6 file(s)", "2 .png", "1 .bin", "1 without an extension", "1 .edus", "1 .merge"):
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


def test_a_stated_format_takes_a_folders_txt_files(cli):
    saved("c/a.txt", "We left\nbecause it rained.\n")
    assert cli("convert", "c", "--from", "edus", "--to", "edus")[1].count("\n") == 2


def test_long_ids_get_files_of_their_own(cli):
    records = ({"id": "文" * 200 + end, "text": end} for end in "xy")
    assert cli("segment", saved("a.jsonl", "\n".join(map(json.dumps, records))), "-o", "o")[0] == 0
    assert sorted(document.text for document in read("o")) == ["x", "y"]


@pytest.mark.parametrize("extension", ["csv", "conllu"])
def test_two_documents_of_one_name_stay_two(cli, extension):
    for folder in "xy":
        saved(f"{folder}/a.conllu", conllu_text((folder, "Seg=B-seg")).partition("\n")[2])
    assert cli("convert", "x", "y", "-o", f"o.{extension}")[0] == 0
    found = list(read(f"o.{extension}"))
    assert [document.text for document in found] == ["x", "y"] and found[0].name != found[1].name


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_linked_folders_are_read_once_and_what_cannot_be_is_named(cli, monkeypatch):
    saved("c/a.txt", TEXT)
    saved("c/b.txt", TEXT)
    for name in ("elsewhere", "c/locked"):
        Path(name).mkdir()
        Path(name, "d.txt").write_text("Linked")
    Path("c/linked").symlink_to("../elsewhere")
    Path("c/back").symlink_to(".")
    Path("c/loop.txt").symlink_to("loop.txt")
    scan = os.scandir  # the tests may run as root, whom no rights stop

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scan(path)

    monkeypatch.setattr(os, "scandir", refusing)
    code, output, errors = cli("segment", "c")
    assert (code, output.count("Linked"), output.count(EDUS[0])) == (0, 1, 2)
    assert all(f"c/{name} (" in errors for name in ("locked", "back", "loop.txt"))
    for arguments in (["c/loop.txt"], ["c/a.txt", "-o", "c/loop.txt"]):
        code, _, errors = cli("segment", *arguments)
        assert code == 1 and "loop.txt: Too many levels" in errors


@pytest.mark.parametrize("inputs", ["docs", "docs/*.*"])
def test_different_files_of_one_name_are_all_read_and_each_gets_an_output(cli, inputs):
    files = {"a.md": "Sales rose 1.5%.", "a.txt": "Sales rose 15%.", "a.edus": "Sales fell."}
    folder_with(files | {"a.csv": "text,year\nHi,1", "a.tsv": "text\tyear\nHi\t2"})
    assert cli("chunk", inputs, "-o", "out") == (0, "", "")
    assert {path.name: json.loads(path.read_text())["text"] for path in Path("out").glob("a*")} == {
        "a.jsonl": "Sales rose 1.5%.",
        "a.txt.jsonl": "Sales rose 15%.",
        "a.edus.jsonl": "Sales fell.",
        "a.csv.jsonl": "Hi",
        "a.tsv.jsonl": "Hi",
    }


def test_only_a_file_with_the_same_name_and_text_is_a_copy():
    tree = "(S (`` ``) (VB Go) (. .) ('' ''))"
    folder_with({"a.txt": '"Go."', "a.edus": '" Go\n. "', "a.ptb": tree, "b.txt": '"Go."'})
    with pytest.warns(EduWarning, match="2 file.*same name and text"):
        assert [document.source for document in read("docs")] == ["docs/a.txt", "docs/b.txt"]


BROKEN = {
    "m.csv": "item,price\nroll,1\n",
    "m.json": '{"name": "a package"}',
    "m.conllu": "1\tonly two columns\n",
    "m.rs3": "<rst><body>",
    "m.spacy": "no DocBin",
    "m.edus": "%PDF-1.7",
}


@pytest.mark.parametrize("command", ["chunk", "convert --to jsonl -o out", "segment --model fast"])
def test_unreadable_files_in_a_folder_are_named_and_the_rest_are_done(cli, command):
    folder_with({"a.edus": "First", "z.edus": "Last", **BROKEN})
    code, output, errors = cli(*command.split(), "docs")
    output += "".join(path.read_text() for path in Path().glob("out/*.jsonl"))
    assert code == 1 and "First" in output and "Last" in output
    assert all(name in errors for name in BROKEN)


def test_read_warns_of_each_unreadable_file_in_a_folder(recwarn):
    folder_with({"a.edus": "First", "z.edus": "Last", **BROKEN})
    assert [document.text for document in read("docs")] == ["First", "Last"]
    assert len(recwarn) == len(BROKEN)


def test_a_file_without_edus_stops_no_folder_from_being_converted(cli):
    folder_with({"a.csv": "text\nOne\nTwo\n", "z.edus": "Last"})
    code, output, errors = cli("convert", "docs", "--to", "edus")
    assert (code, output, errors.count("has no EDUs")) == (1, "Last\n", 1)


def test_a_rels_file_is_not_read_as_prose():
    table = "doc\tunit1_toks\tunit2_toks\tdir\tlabel\nwalk\t1-2\t3-6\t1<2\tcause\n"
    for name in ("a.rels", "a.txt"):
        with pytest.raises(EduError, match=r"rels cannot be read.*\.conllu"):
            list(read(saved(name, table)))
