"""Correcting our output, and comparing two annotations."""

import json
from pathlib import Path

import pytest
from helpers import read_one, units
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy

import spacy_edu
from spacy_edu import Document
from spacy_edu.data.document import edus_from_starts

NOTES = "# Trip\n\nIs it far?We asked\n\n- a coat\n- socks\n\n```\na -- b\n\n  c\n```"
NOTES = NOTES.replace("\n", "\r\n")


@pytest.fixture
def two_annotations(cli):
    """Write two folders that differ in one boundary, and give the command that compares them."""
    for folder, files in {
        "first": {"a": "We left\nbecause it rained.", "b": "It was late\nwhen we came."},
        "second": {"a": "We left\nbecause it rained.", "b": "It was\nlate when we came."},
    }.items():
        Path(folder).mkdir()
        for name, text in files.items():
            Path(folder, f"{name}.edus").write_text(text)
    return "evaluate", "first", "--predicted", "second"


def test_an_untouched_file_shows_no_change_and_a_corrected_one_just_the_correction(cli):
    Path("a.md").write_bytes(NOTES.encode())
    assert cli("segment", "a.md", "-o", "a.rs3")[0] == 0
    assert read_one("a.rs3").text == NOTES
    scores = json.loads(cli("evaluate", "a.rs3", "--json", "--differences")[1])
    assert (scores["edu_all_f"], scores["edu_raw_f"], scores["differences"]) == (1, 1, [])
    path = Path("a.rs3")
    path.write_text(path.read_text().replace("- a coat", '- a</segment><segment id="99">coat'))
    (difference,) = json.loads(cli("evaluate", path, "--json", "--differences")[1])["differences"]
    assert difference["kind"] == "missed" and difference["after"].startswith("coat")


@pytest.mark.parametrize(
    "edit", [("socks", "boots"), ('"gaps":[', '"gaps":[[1,"x"],'), ('{"v', "{")]
)
def test_the_spacing_is_dropped_once_it_may_not_fit(cli, edit):
    Path("a.md").write_text(NOTES)
    cli("segment", "a.md", "-o", "a.rs3")
    Path("a.rs3").write_text(Path("a.rs3").read_text().replace(*edit))
    document = read_one("a.rs3")
    assert document.text == " ".join(units(document)) and "Trip" in document.text


@given(st.text("ab-<& \n\t\r\u2028", min_size=1).filter(str.strip), st.sets(st.integers(0, 20)))
def test_rs3_keeps_any_whitespace(tmp_path_factory, text, cuts):
    text, path = text.rstrip(), tmp_path_factory.mktemp("rs3") / "a.rs3"
    document = Document("a", text, edus_from_starts(text, (c for c in cuts if c < len(text))))
    spacy_edu.write(document, path)
    assert (read_one(path).text, read_one(path).edus) == (text, document.edus)


def test_each_document_is_scored_and_each_difference_shown(cli, two_annotations):
    scores = json.loads(cli(*two_annotations, "--json")[1])["by_document"]
    assert [(row["document"], row["edu_all_f"], row["missed"]) for row in scores] == [
        ("a", 1.0, 0),
        ("b", 0.5, 1),
    ]
    lines = cli(*two_annotations, "--differences")[1].splitlines()
    assert lines[-5].split() == ["b", "50.0", "50.0", "50.0", "1", "1"]
    assert lines[-2:] == [
        "b: It was [spurious] late | when we came.",
        "b: It was late [missed] when we came.",
    ]
    page = cli(*two_annotations, "--to", "html")[1]
    assert "only in first" in page and "only in second" in page and "<th>b</th>" in page


def test_keep_going_passes_over_an_edited_text_and_a_missing_one(cli, two_annotations):
    Path("second/b.edus").write_text("It was early\nwhen we came.")
    code, out, errors = cli(*two_annotations)
    assert (code, out) == (1, "") and "pass --keep-going" in errors
    Path("first/c.edus").write_text("Nobody did this one.")
    code, out, errors = cli(*two_annotations, "--keep-going", "--json")
    assert (json.loads(out)["documents"], json.loads(out)["edu_all_f"]) == (1, 1)
    assert code == 1 and "The two texts of b differ" in errors and "named 'c'" in errors


def test_displacy_draws_the_units(ready):
    doc = ready("We left because it rained.")
    page = displacy.render(doc, style="span", options={"spans_key": "edu"}, jupyter=False)
    assert page.count("EDU") == 2
