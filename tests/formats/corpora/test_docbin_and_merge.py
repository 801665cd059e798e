"""The two formats that carry a spaCy pipeline's annotation."""

import re
from pathlib import Path

import pytest
import spacy
from helpers import build, read_one, saved

from spacy_edu import segment, write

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
