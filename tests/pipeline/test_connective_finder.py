"""The shipped connective finder, as a component and from the command line."""

import json
import pickle
from pathlib import Path

import pytest
import spacy
import srsly
from helpers import HARD_INPUTS, ROOT, python, read_one, sample_text
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_edu
from spacy_edu import EduError, EduWarning
from spacy_edu.connectives import stage
from spacy_edu.models.resolve import Task, load_model, resolve
from spacy_edu.models.settings import ConnectiveSettings
from spacy_edu.project.gum import NON_COMMERCIAL_GENRES
from spacy_edu.run.engine import Engine
from spacy_edu.run.findings import Findings
from spacy_edu.run.job import Job

FERRY = "The ferry is cancelled because a pump has failed."
FERRY_ROWS = [
    ("because", "Contingency.Cause.Reason", "The ferry is cancelled", "a pump has failed.")
]


def rows(doc, key="connectives"):
    return [(s.text, s._.sense, *(a.text for a in s._.arguments)) for s in doc.spans[key]]


@pytest.fixture
def passes(monkeypatch):
    """Gets an item each time that the finder runs the encoder itself."""
    calls, encode = [], stage.encoded_sentences
    monkeypatch.setattr(stage, "encoded_sentences", lambda *a: calls.append(1) or encode(*a))
    return calls


def test_a_connective_has_its_label_score_sense_and_arguments(finding):
    doc = finding(FERRY)
    (span,) = doc.spans["connectives"]
    assert (rows(doc), span.label_) == (FERRY_ROWS, "Contingency.Cause")
    assert 0.8 < doc.spans["connectives"].attrs["scores"][0] <= 1
    assert span._.edu_score is None
    assert span.label_ in finding.get_pipe("connective_finder").labels


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Add salt and pepper to the soup.", []),
        ("She has lived here since 1990.", []),
        ("Since the road is closed, we will take the train.", [("Since", "Contingency.Cause")]),
        ("He has not worked since he left school.", [("since", "Temporal.Asynchronous")]),
        ("We left as soon as the rain stopped.", [("as soon as", "Temporal.Asynchronous")]),
        (
            "You get a refund unless the seal is broken.",
            [("unless", "Contingency.Negative-condition")],
        ),
        (
            "You may copy it, provided that you keep this notice.",
            [("provided that", "Contingency.Condition")],
        ),
    ],
)
def test_a_word_is_judged_in_its_context(finding, text, expected):
    doc = finding(text)
    assert [(span.text, span.label_) for span in doc.spans["connectives"]] == expected


def test_arg2_is_the_connectives_own_clause_wherever_that_stands(finding):
    assert rows(finding("If it rains, we will stay at home."))[0][2:] == (
        "we will stay at home.",
        "it rains,",
    )
    assert rows(finding("The pump failed.\n\nAs a result, the ferry was late.")) == [
        ("As a result", "Contingency.Cause.Result", "The pump failed.", "the ferry was late.")
    ]
    assert rows(finding("However, nobody came."))[0][2:] == ("", "nobody came.")


@pytest.mark.parametrize(
    ("text", "halves"),
    [
        ("Either you pay the fine or you go to court.", ["Either", "or"]),
        ("If the light is red, then you must stop.", ["If", "then"]),
    ],
)
def test_a_pair_is_two_spans_with_one_sense_and_the_same_arguments(finding, text, halves):
    first, second = rows(finding(text))
    assert ([first[0], second[0]], first[1:]) == (halves, second[1:])
    assert not {*first[2].split(), *first[3].split()} & set(halves)


def test_code_is_skipped_and_markup_is_not_in_the_way(finding):
    doc = finding("We left **because** it rained.\n\n```\nx = 1 if it rains and we leave\n```\n")
    assert [span.text for span in doc.spans["connectives"]] == ["because"]


def assert_sound(doc):
    group, reach = doc.spans["connectives"], 0
    for span, score in zip(group, group.attrs["scores"], strict=True):
        assert reach <= span.start < span.end and 0 <= score <= 1
        assert span._.sense.startswith(span.label_)
        other, own = span._.arguments
        assert other.end <= own.start or own.end <= other.start or not (other and own)
        reach = span.end


def test_hard_inputs_give_sound_spans(finding):
    for doc in finding.pipe(row["text"] for row in HARD_INPUTS if len(row["text"]) < 2000):
        assert_sound(doc)


@given(st.lists(st.sampled_from("if then and so either or but also we go , . \n\n #".split(" "))))
def test_any_jumble_gives_sound_spans(finding, words):
    assert_sound(finding(" ".join(words)))


def test_the_encoder_runs_once_after_default_and_gives_what_a_second_pass_would(finding, passes):
    doc = finding(sample_text())
    shared, scores = rows(doc), doc.spans["connectives"].attrs["scores"]
    assert len(shared) > 20 and not passes
    finding.get_pipe("connective_finder")(doc)
    assert (rows(doc), doc.spans["connectives"].attrs["scores"], passes) == (shared, scores, [1])


def test_it_runs_the_encoder_itself_after_another_segmenter(passes):
    nlp = spacy_edu.load("fast", spans_key="clauses")
    nlp.add_pipe("connective_finder", config={"edus_key": "clauses", "spans_key": "links"})
    assert (rows(nlp(FERRY), "links"), passes) == (FERRY_ROWS, [1])


def test_it_survives_saving_and_pickling_and_still_shares_the_pass(finding, tmp_path, passes):
    finding.to_disk(tmp_path)
    for nlp in (spacy.load(tmp_path), pickle.loads(pickle.dumps(finding))):
        assert rows(nlp(FERRY)) == FERRY_ROWS
    assert not passes
    assert resolve(str(tmp_path), task=Task.CONNECT).folder.name == "connective_finder"


def test_its_spans_survive_processes_and_a_docbin(finding):
    docs = list(finding.pipe([FERRY, "", FERRY], n_process=2))
    stored = DocBin().from_bytes(DocBin(docs=docs).to_bytes())
    assert list(map(rows, stored.get_docs(spacy.blank("en").vocab))) == [FERRY_ROWS, [], FERRY_ROWS]


def test_findings_survive_being_stored():
    engine = Engine(Job(connectives=ConnectiveSettings()))
    (found,) = engine.findings([spacy_edu.Document("", FERRY)])
    plain = srsly.msgpack_loads(srsly.msgpack_dumps(found.to_plain()))
    assert Findings.from_plain(plain).connectives == found.connectives != []


def test_it_is_for_commercial_use_and_needs_no_torch():
    code = (
        "import sys; sys.modules['torch'] = None; import spacy_edu\n"
        "nlp = spacy_edu.load(commercial_only=True); nlp.add_pipe('connective_finder')\n"
        f"doc = nlp({FERRY!r}); print(doc.spans['connectives'][0])"
    )
    assert python("-c", code).stdout == "because\n"
    model = resolve(None, task=Task.CONNECT).connective_model()
    assert model.encoder == load_model("default").encoder
    genres = {name.split("_")[1] for name in model.ancestry.documents.values()}
    assert len(genres) == 10 and genres.isdisjoint(NON_COMMERCIAL_GENRES)


def test_what_it_cannot_do_is_refused(cli):
    with pytest.raises(EduError, match="connective finder 'default' is for the language 'en'"):
        spacy.blank("de").add_pipe("connective_finder")
    nlp = spacy.blank("en")
    nlp.add_pipe("connective_finder")
    with pytest.raises(EduError, match="add the segmenter first"):
        nlp(FERRY)
    Path("a.txt").write_text(FERRY)
    assert "for the language 'en'" in cli("segment", "a.txt", "--connectives", "--lang", "de")[2]
    assert "no place for --connectives" in cli("parse", "a.txt", "--connectives", "--to", "dis")[2]


@pytest.mark.parametrize("order", [1, -1])
def test_it_is_a_signal_of_the_tree_whichever_component_is_first(order):
    nlp = spacy_edu.load()
    for name in ["rst_parser", "connective_finder"][::order]:
        nlp.add_pipe(name)
    nucleus, satellite = nlp(FERRY)._.rst_tree.children
    ((kind, _, (token,)),) = satellite.signals
    assert (nucleus.signals, kind, token.text) == ([], "dm", "because")


def test_the_commands_write_them(cli):
    Path("a.txt").write_text(FERRY)
    (found,) = json.loads(cli("segment", "a.txt", "--connectives", "--jobs", 2)[1])["connectives"]
    assert [(found["text"], found["sense"], *(a["text"] for a in found["arguments"]))] == FERRY_ROWS
    for name in ("a.rs4", "a.html"):
        assert cli("parse", "a.txt", "--connectives", "-o", name) == (0, "", "")
    assert 'type="dm" subtype="dm" tokens="5"' in Path("a.rs4").read_text()
    assert ">because</mark>" in Path("a.html").read_text()
    cli("segment", "a.txt", "--connectives", "-o", "a.tok")
    assert [c[:2] for c in read_one("a.tok").connectives] == [(23, 30)]
    assert json.loads(cli("evaluate", "a.tok", "--connectives", "--json")[1])["connectives_f"] == 1


def marked(nlp, text, phrase, label):
    doc = nlp.make_doc(text)
    start = text.index(phrase)
    doc.spans["connectives"] = [doc.char_span(start, start + len(phrase), label)]
    return Example(nlp.make_doc(text), doc)


@pytest.mark.parametrize("adapt", [True, False])
def test_it_learns_a_new_connective_and_is_scored(adapt):
    nlp = spacy_edu.load()
    finder = nlp.add_pipe("connective_finder")
    texts = [f"{who} paid, whereupon the clerk left." for who in ("We", "They", "Anna", "He")]
    examples = [marked(nlp, text, "whereupon", "Own.Sense") for text in texts]
    assert nlp.evaluate(examples)["connectives_f"] == 0
    finder.initialize(lambda: examples, adapt=adapt, epochs=3)
    scores = nlp.evaluate(examples)
    assert scores["connectives_f"] == scores["connectives_sense_acc"] == 1
    assert rows(nlp(FERRY)) == (FERRY_ROWS if adapt else [])
    assert len(finder._ancestry().documents.keys() - load_model("default").ancestry.documents) >= 4


def test_without_connectives_to_learn_it_stays_as_it_is(finding):
    finder = finding.get_pipe("connective_finder")
    before, doc = finder.to_bytes(), finding.make_doc(FERRY)
    with pytest.warns(EduWarning, match="is not trained"):
        finder.initialize(lambda: [Example(doc, doc)])
    assert finder.to_bytes() == before


def test_spacy_trains_it_on_disrpts_files_which_have_no_edus(tmp_path):
    words = "We paid , whereupon the clerk left .".split()
    labels = ["Conn=B-conn" if word == "whereupon" else "Conn=O" for word in words]
    lines = [f"{i + 1}\t{word}" + "\t_" * 7 + f"\t{labels[i]}\n" for i, word in enumerate(words)]
    (path := tmp_path / "a.conllu").write_text(("".join(lines) + "\n") * 4)
    paths = {"paths.train": str(path), "paths.dev": str(path)}
    train(ROOT / "configs" / "connective_finder.cfg", tmp_path / "out", overrides=paths)
    meta = srsly.read_json(tmp_path / "out" / "model-best" / "meta.json")
    assert meta["performance"]["connectives_f"] == 1


def test_a_saved_pipeline_opens_when_its_finders_folder_is_gone(tmp_path):
    nlp = spacy_edu.load()
    nlp.add_pipe("connective_finder").to_disk(tmp_path / "mine")
    nlp.replace_pipe("connective_finder", "connective_finder", config={"model": f"{tmp_path}/mine"})
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "mine").rename(tmp_path / "moved")
    doc = spacy.load(tmp_path / "pipeline")("We left because it rained.")
    assert [span.text for span in doc.spans["connectives"]] == ["because"]
