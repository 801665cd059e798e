"""How corpus files mark units, sentences, paragraphs and masked words."""

import json
from pathlib import Path

import pytest
from helpers import conllu_text, read_one, saved, units

from spacy_edu import EduError

pytestmark = pytest.mark.usefixtures("cli")
UNITS = ["We left", "because it rained .", "R & D stayed ."]


DEP = [
    {"id": 0, "parent": -1, "text": "ROOT", "relation": "null"},
    {"id": 2, "parent": 1, "text": "because it rained . <S>\r", "relation": "cause"},
    {"id": 1, "parent": 0, "text": "We left ", "relation": "ROOT"},
    {"id": 3, "parent": 1, "text": "R & D stayed .<S>", "relation": "joint"},
]


MARKED = "We left EDU_BREAK because it rained . <S>\nR & D stayed . EDU_BREAK\n"


RSD = "".join(
    f"{n}\t{unit}\t0\t_\t_\tsid={sentence}\t1\tjoint_m\t_\t_\n"
    for n, unit, sentence in zip((1, 2, 3), UNITS, (1, 1, 2), strict=True)
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.edus", MARKED),
        ("a.txt", MARKED),
        ("a.jsonl", json.dumps({"text": MARKED})),
        ("a.csv", f'id,text\n1,"{MARKED}"'),
        ("a.edu.txt.dep", "\ufeff" + json.dumps({"root": DEP}, indent=1)),
        ("a.txt", json.dumps({"root": DEP})),
        ("a.rsd", RSD),
        ("a.txt", RSD),
    ],
)
def test_marks_and_dependency_formats_give_units_and_sentences(name, content):
    document = read_one(saved(name, content))
    assert (units(document), document.sentence_starts) == (UNITS, [0, 28])


@pytest.mark.parametrize("label", ["BeginSeg=Yes", "Seg=B-seg"])
def test_disrpts_label_outranks_gums(label):
    words = ("a", f"{label}|Discourse=x"), ("b", "Discourse=y"), ("c", label)
    assert units(read_one(saved("a.conllu", conllu_text(*words)))) == ["a b", "c"]


@pytest.mark.parametrize("marks", [("_", "NewPar=Yes"), (r"SpacesAfter=\n\n", "_")])
def test_a_paragraph_may_be_marked_on_a_word(marks):
    assert read_one(saved("a.conllu", conllu_text(*zip("ab", marks, strict=True)))).text == "a\n\nb"


def test_a_dep_file_may_be_conllu_or_broken():
    assert read_one(saved("a.dep", conllu_text(("Hello", "_")))).text == "Hello"
    for content, message in (
        ('// a note\n{"root": []}', "line 1: broken"),
        ('{"root": [', "line 1: broken"),
        ('{"root": [{}]}', "entry 0"),
    ):
        with pytest.raises(EduError, match=message):
            read_one(saved("a.dep", content))


def test_dis_text_loses_its_escapes():
    content = "( Root (leaf 1) (text _!R&amp;D &lt; AT&T &copy_!) )"
    assert read_one(saved("a.dis", content)).text == "R&D < AT&T &copy"


@pytest.mark.parametrize("command", ["segment", "convert"])
@pytest.mark.parametrize("extension", ["conllu", "tok"])
def test_masked_documents_pass_through_to_disrpts_formats(cli, command, extension):
    masked = conllu_text(("__", "_"), ("___", "_"), ("_", "_"), name="hidden")
    saved(f"a.{extension}", masked + conllu_text(("Hello", "Seg=B-seg")))
    code, output, errors = cli(command, f"a.{extension}", "--to", extension)
    assert (code, output) == (0, Path(f"a.{extension}").read_text()) and "own labels" in errors
