"""The two formats that carry a spaCy pipeline's annotation."""

import re
from pathlib import Path

import pytest
import spacy
from helpers import build, read_one, saved

from spacy_edu import EduWarning, segment, write
from spacy_edu.spacy_doc.keys import TREES_KEY

pytestmark = pytest.mark.usefixtures("cli")


def test_deep_fields_reach_a_docbin(cli):
    saved("a.jsonl", f'{{"text": "Hello", "deep": {"[" * 600}{"]" * 600}}}')
    assert cli("segment", "a.jsonl", "-o", "a.spacy") == (0, "", "")
    assert len(re.findall(r"[\[(]", str(read_one("a.spacy").fields["deep"]))) == 600


def test_merge_has_the_pipelines_dependencies(web_sm_name):
    nlp, text = build(spacy.load(web_sm_name)), "It rained.\n\nWe  left London."
    for documents in (nlp(text), segment(nlp, text)):
        write(documents, "a.merge")
        rows = [
            line.split("\t") for line in Path("a.merge").read_text().split("\n\n")[1].split("\n")
        ]
        expected = [["nsubj", "2", "O"], ["root", "0", "O"], ["dobj", "2", "GPE"]]
        assert [row[5:8] for row in rows[:3]] == expected


@pytest.mark.parametrize("route", ["doc", "span", "segment"])
def test_merge_from_python_has_the_brackets_that_the_command_writes(cli, nlp, route):
    text = "Dogs barked because cats ran."
    doc = nlp(f"It rained. {text}" if route == "span" else text)
    write({"doc": doc, "span": doc[3:], "segment": segment(nlp, text)}[route], "a.merge")
    expected = cli("segment", saved("a.txt", text), "--to", "merge")[1]
    assert "(SBAR" in expected and Path("a.merge").read_text() == expected


def test_merge_says_so_if_the_model_cannot_be_had_for_its_brackets(nlp):
    nlp.to_disk("saved")
    saved_nlp = build(model="saved")
    Path("saved").rename("moved")
    doc = saved_nlp("We left.")
    with pytest.warns(EduWarning, match="'saved' is not at hand"):
        write(doc, "a.merge")
    doc.user_data[TREES_KEY] = saved_nlp.get_pipe("edu_segmenter").parse(doc)
    write(doc, "a.merge")
    assert "(PRP We)" in Path("a.merge").read_text()
