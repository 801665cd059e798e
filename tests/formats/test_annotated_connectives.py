"""An annotator's connectives, through every format that holds them. No model runs here."""

import json
import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import read_one
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import Connective, Document, Edu, EduError

WORDS = "Either we pay or we leave as soon as it rains .".split()
PDTB = {
    0: "Discourse=a|PDTB=Explicit:Expansion.Disjunction:either or:1,4:2-3:5-12",
    3: "Discourse=b",
    6: "Discourse=c|PDTB=Explicit:Temporal.Asynchronous.Succession:as soon as:7-9:2,5-6:10-12;"
    "Explicit:Contingency.Cause.Reason:as soon as:7-9:2,5-6:10-12;Implicit:X.Y:so:_:1-2:3-4",
}


def conllu(path, misc):
    rows = (f"{i + 1}\t{word}" + "\t_" * 7 + f"\t{misc(i)}\n" for i, word in enumerate(WORDS))
    Path(path).write_text("# newdoc id = a\n" + "".join(rows) + "\n")
    return path


def disrpt(path, letters):
    names = {"B": "Conn=B-conn", "I": "Conn=I-conn", "O": "Conn=O"}
    return conllu(path, lambda i: names[letters[i]])


@pytest.fixture
def gum(tmp_path):
    return read_one(conllu(tmp_path / "gum.conllu", lambda i: PDTB.get(i, "_")))


def test_gums_explicit_relations_are_read(gum):
    either, or_, soon = gum.connectives
    assert [gum.text[c.start : c.end] for c in gum.connectives] == ["Either", "or", "as soon as"]
    assert either[2:] == or_[2:]
    assert (soon.label, len(soon.senses)) == ("Temporal.Asynchronous", 2)
    parts = [[gum.text[a:b] for a, b in argument] for argument in soon.arguments]
    assert parts == [["we", "we leave"], ["it rains ."]]


@pytest.mark.parametrize("extension", ["jsonl", "spacy", "conllu"])
def test_they_come_back_whole(gum, tmp_path, extension):
    spacy_edu.write(gum, path := tmp_path / f"out.{extension}")
    assert read_one(path).connectives == gum.connectives
    assert read_one(path).fields in ({}, {"id": "a"})


def test_a_pickle_keeps_them_and_names_no_module(gum):
    assert pickle.loads(data := pickle.dumps(gum)).connectives == gum.connectives
    assert b"spacy_edu.data" not in data


def test_a_doc_has_them_as_spans(gum):
    doc = spacy_edu.to_doc(gum)
    soon = doc.spans["connectives"][2]
    assert (soon.label_, soon._.sense) == ("Temporal.Asynchronous", gum.connectives[2].sense)
    assert [argument.text for argument in soon._.arguments] == ["we pay or we leave", "it rains ."]
    assert (doc[1:3]._.sense, doc[1:3]._.arguments) == (None, None)
    assert [edu.text for edu in doc[2:4]._.edus] == ["Either we pay", "or we leave"]
    assert (doc[3:6]._.edus, doc[2:2]._.edus) == ([doc.spans["edu"][1]], [])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[9:11])
    assert soon._.arguments[1].text == "it rains ."


def test_a_span_that_is_written_keeps_its_own(gum, tmp_path):
    doc = spacy_edu.to_doc(gum)
    spacy_edu.write(doc[6:], tmp_path / "part.jsonl")
    part = read_one(tmp_path / "part.jsonl")
    (soon,) = part.connectives
    assert (part.text[soon.start : soon.end], soon.senses) == (
        "as soon as",
        gum.connectives[2].senses,
    )
    assert [[part.text[a:b] for a, b in parts] for parts in soon.arguments] == [[], ["it rains ."]]


def test_a_later_version_is_refused(gum, tmp_path):
    doc = spacy_edu.to_doc(gum)
    doc.spans["connectives"].attrs["connectives_format"] = 2
    with pytest.raises(EduError, match="Upgrade"):
        spacy_edu.write(doc, tmp_path / "out.jsonl")


@pytest.mark.parametrize(
    "change",
    [
        {"connectives_format": 2},
        {"connectives": None},
        {"connectives": ["or"]},
        {"connectives": [{"start_char": 0, "end_char": 999}]},
        {"connectives": [{"start_char": 0, "end_char": 2, "text": "or"}]},
        {"connectives": [{"start_char": 0, "end_char": 2, "arguments": [1, 2]}]},
    ],
)
def test_a_bad_record_is_named(gum, tmp_path, change):
    spacy_edu.write(gum, path := tmp_path / "out.jsonl")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(EduError, match=r"out.jsonl.*(Upgrade|does not fit)"):
        read_one(path)


def test_a_users_own_field_of_that_name_stays_a_field(tmp_path):
    (path := tmp_path / "in.jsonl").write_text('{"text": "Hi", "connectives": 3}')
    assert (read_one(path).fields, read_one(path).connectives) == ({"connectives": 3}, None)


@given(st.text("BIO", min_size=len(WORDS), max_size=len(WORDS)))
def test_disrpts_labels_are_read_and_written(tmp_path_factory, letters):
    folder = tmp_path_factory.mktemp("labels")
    document = read_one(disrpt(folder / "in.conllu", letters))
    expected = [" ".join(WORDS[slice(*found.span())]) for found in re.finditer("BI*", letters)]
    assert [document.text[c.start : c.end] for c in document.connectives] == expected
    spacy_edu.write(document, folder / "out.tok")
    assert read_one(folder / "out.tok").connectives == document.connectives


def test_only_whole_spans_count_in_the_score(cli):
    disrpt("gold.conllu", "BOOBOOBIIOOO")
    disrpt("guess.conllu", "OOOBOOBIOOOO")
    assert cli("convert", "guess.conllu", "-o", "guess.tok")[0] == 0
    _, out, _ = cli(
        "evaluate", "gold.conllu", "--connectives", "--predicted", "guess.tok", "--json"
    )
    scores = json.loads(out)
    assert [scores[f"connectives_{name}"] for name in "prf"] == pytest.approx([1 / 2, 1 / 3, 0.4])
    assert scores["connectives_sense_acc"] is None
    assert "--connectives" in cli("evaluate", "gold.conllu")[2]


def test_senses_arguments_and_calibration_are_scored(gum, cli):
    either, or_, soon = gum.connectives
    guesses = [
        either._replace(senses=("Comparison.Contrast",), score=0.25),
        or_._replace(arguments=or_.arguments[::-1], score=0.75),
        soon._replace(senses=("Contingency.Cause.Result",), score=0.75),
    ]
    spacy_edu.write(replace(gum, connectives=guesses), "guess.jsonl")
    _, out, _ = cli("evaluate", "gum.conllu", "--connectives", "--predicted", "guess.jsonl")
    assert re.findall(r"\d+\.\d", out) == ["100.0", "100.0", "100.0", "66.7", "66.7", "25.0"]


def test_the_page_shows_senses_and_arguments_as_text():
    text = 'a <b> "x" if c & d'
    found = Connective(10, 12, ('Contingency.<i>"',), (((0, 9),), ((13, 18),)), 0.9)
    page = spacy_edu.render(Document("", text, [Edu(0, 9), Edu(10, 18)], connectives=[found]))
    assert "Arg1: a &lt;b&gt; &quot;x&quot;&#10;Arg2: c &amp; d" in page
    assert ">if</mark> c &amp; d" in page and "<i>" not in page and "<b>" not in page
