import re
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from helpers import (
    EDUS,
    HARD_INPUTS,
    TEXT,
    assert_guarantees,
    build,
    edus,
    parsed_sentences,
    python,
    sample_text,
)

from spacy_edu import EduError
from spacy_edu.data.syntax_tree import read_brackets

LABELLED = [row for row in HARD_INPUTS if "edus" in row]


def starts(doc):
    """Boundaries as counts of the letters and digits before them."""
    return [len(re.sub(r"\W", "", doc.text[: edu.start_char])) for edu in doc.spans["edu"]]


def test_a_blank_pipeline_gives_edus_and_sentences(each_nlp):
    doc = each_nlp(TEXT)
    assert edus(doc) == EDUS
    assert [sentence.text for sentence in doc.sents] == [" ".join(EDUS[:2]), EDUS[2]]
    assert all(0.5 < score < 1 for score in doc.spans["edu"].attrs["scores"][1:])


@pytest.mark.parametrize("row", HARD_INPUTS, ids=lambda row: row["kind"])
def test_hard_inputs_meet_the_guarantees(each_nlp, row):
    doc = each_nlp(row["text"])
    assert doc.text == row["text"]
    assert_guarantees(doc)


@pytest.mark.parametrize("row", LABELLED, ids=lambda row: row["kind"])
def test_hard_inputs_come_out_right(nlp, row):
    assert edus(nlp(row["text"])) == row["edus"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\n\n".join(textwrap.fill(part, 23) for part in text.split("\n\n")),
        lambda text: text.replace("\n", "\r\n").replace(" ", "  "),
        lambda text: re.sub('"(.*?)"', r"“\1”", text).replace("'", "’"),
        str.upper,
        str.lower,
    ],
    ids=["wrapped", "spaced", "curly", "capitals", "lower case"],
)
def test_typography_moves_no_boundary(nlp, change):
    text = sample_text() + '\n\n"I can\'t come," she said, "because I\'m working."'
    assert starts(nlp(change(text))) == starts(nlp(text))


def test_sentences_come_from_the_model_not_from_punctuation(nlp):
    doc = nlp("Prof. Adeyemi joined Acme Inc. in May. Results\nThe drug had no effect.")
    assert [s.text for s in doc.sents] == [
        "Prof. Adeyemi joined Acme Inc. in May.",
        "Results\n",
        "The drug had no effect.",
    ]


def test_given_sentences_are_kept_and_can_be_ignored(nlp):
    def preset(pipeline):
        doc = pipeline.make_doc("The old shop closed early.")
        doc[2].is_sent_start = True
        return pipeline(doc)

    assert edus(preset(nlp))[0] == "The old"
    doc = preset(build(sentences="model"))
    assert edus(doc) == ["The old shop closed early."]
    assert [token.is_sent_start for token in doc] == [True, None, True, None, None, None]


def test_a_sentence_start_on_whitespace_moves_to_the_next_word(nlp):
    doc = nlp.make_doc("The old\nshop closed.")
    doc[2].is_sent_start = True
    assert edus(nlp(doc))[0] == "The old"
    assert [sentence.start for sentence in doc.sents] == [0, 2]


def test_a_sentence_longer_than_any_window_stays_one_sentence(each_nlp):
    doc = each_nlp.make_doc("we stayed at home because the roads were icy , and " * 70)
    for token in doc[1:]:
        token.is_sent_start = False
    (tree,) = each_nlp.get_pipe("edu_segmenter").parse(doc)
    assert next(read_brackets(tree, ""))[0] == [token.text for token in doc]
    each_nlp(doc)
    assert len(list(doc.sents)) == 1
    assert sum(edu[0].text == "because" for edu in list(doc.spans["edu"])[-40:]) >= 15


def test_a_result_depends_on_neither_batch_nor_thread_nor_an_earlier_run(each_nlp):
    texts = [*sample_text().split("\n\n")[:6], sample_text().replace("\n\n", " ")]
    alone = [each_nlp(text) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(each_nlp, texts))
    for docs in (list(each_nlp.pipe(texts[::-1], batch_size=3))[::-1], threaded):
        assert [edus(doc) for doc in docs] == [edus(doc) for doc in alone]
        assert [doc.spans["edu"].attrs for doc in docs] == [d.spans["edu"].attrs for d in alone]
    first = edus(alone[-1])
    assert edus(each_nlp(alone[-1])) == first


def test_a_higher_threshold_only_removes_boundaries():
    docs = [
        build(threshold=t, layout="prose")(sample_text()[:900]) for t in (0, 0.02, 0.5, 0.95, 1)
    ]
    found = [{edu.start for edu in doc.spans["edu"]} for doc in docs]
    assert found[0] == {token.i for token in docs[0] if not token.is_space}
    assert found[0] > found[1] > found[2] > found[3] > found[4]
    assert found[4] == {sentence.start for sentence in docs[4].sents}


@pytest.mark.parametrize("threshold", [None, 0.5])
def test_the_caller_forces_and_forbids_boundaries(threshold):
    nlp = build(threshold=threshold)
    doc = nlp.make_doc(TEXT)
    doc[1]._.is_edu_start = True
    doc[3]._.is_edu_start = doc[10]._.is_edu_start = False
    nlp(doc)
    opening = [edu.start for edu in doc.spans["edu"]]
    assert opening[:2] == [0, 1] and not {3, 10} & set(opening)
    assert doc.spans["edu"].attrs["scores"][1] == 1.0


def test_a_constraint_reaches_both_passes(nlp):
    component = nlp.get_pipe("edu_segmenter")
    doc = nlp.make_doc(TEXT)
    doc[1]._.is_edu_start, doc[3]._.is_edu_start = True, False
    sentence = parsed_sentences(nlp, doc)[0]
    result = component._engine.model.segmenter.in_full(sentence)
    assert result.initial.is_boundary[:3] == result.final.is_boundary[:3] == [True, False, False]


def test_spans_are_kept_together_unless_something_stronger_cuts_them():
    nlp = build(keep_together=["ents", "quotes", "absent"])
    doc = nlp.make_doc("We left because it rained.\n\nWe ran because it snowed.")
    doc.ents = [spacy.tokens.Span(doc, 1, 4, "TITLE")]
    doc.spans["quotes"] = [doc[4:11]]
    doc[8]._.is_edu_start = True
    assert edus(nlp(doc)) == ["We left because it rained.", "We", "ran because it snowed."]


def test_each_token_knows_its_edu(nlp):
    doc = nlp("We left\n\nbecause it rained.")
    assert [t._.edu and t._.edu.text for t in doc[1:4]] == ["We left", None, "because it rained."]
    assert nlp.make_doc("Unsegmented")[0]._.edu is None


def test_two_segmenters_share_a_pipeline():
    nlp = build(spans_key="fine")
    nlp.add_pipe("edu_segmenter", "coarse", config={"spans_key": "coarse", "threshold": 1})
    doc = nlp(TEXT)
    assert (edus(doc, "fine"), len(doc.spans["coarse"])) == (EDUS, 2)
    assert doc[3]._.edu.text == EDUS[1]


def test_parse_gives_trees_and_leaves_the_doc_alone(each_nlp):
    doc = each_nlp.make_doc("The shop closed.\n\nWe left (sadly).")
    before = doc.to_bytes()
    first, second = each_nlp.get_pipe("edu_segmenter").parse(doc)
    assert first == "(S (NP (DT The) (NN shop)) (VP (VBD closed)) (. .))"
    assert "(-LRB- -LRB-)" in second
    assert doc.to_bytes() == before


def test_explain_agrees_with_the_spans(each_nlp):
    doc = each_nlp(TEXT)
    explanations = each_nlp.get_pipe("edu_segmenter").explain(doc)
    (found,) = [e for e in explanations if e["is_boundary"]]
    assert doc[found["token"]].text == "because"
    assert found["second_pass"] == pytest.approx(doc.spans["edu"].attrs["scores"][1])
    assert "| (SBAR because the" in found["tree"]
    assert sum(weight for _, weight in found["features"]) > 0


@pytest.mark.parametrize("sentences", ["auto", "model"])
def test_after_en_core_web_sm_nothing_else_changes(web_sm_name, sentences):
    pipeline = spacy.load(web_sm_name)
    texts = [TEXT, sample_text()[:800], *(row["text"][:300] for row in HARD_INPUTS)]
    before = [doc.to_json() for doc in pipeline.pipe(texts)]
    docs = list(build(pipeline, sentences=sentences).pipe(texts))
    assert edus(docs[0]) == EDUS
    for doc, expected in zip(docs, before, strict=True):
        assert_guarantees(doc)
        del doc.spans["edu"]
        assert doc.to_json() == expected


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            {"model": "dfault"},
            '"default", "paper", "accurate", "fast", "multilingual" or a model folder, '
            "got 'dfault'",
        ),
        ({"threshold": 50}, r"between 0 and 1, got 50\. For 50%, pass 0\.5"),
        ({"threshold": -1}, "between 0 and 1, got -1"),
        ({"sentences": "rules"}, '"auto" or "model"'),
        ({"keep_together": ["edu"]}, "another spans_key"),
    ],
)
def test_a_wrong_setting_says_what_to_do(config, message):
    with pytest.raises(EduError, match=message):
        build(**config)


def test_an_english_model_refuses_another_language():
    with pytest.raises(EduError, match='Name "multilingual", or name none'):
        build(spacy.blank("de"), model="paper")


@pytest.mark.slow
def test_an_unused_install_loads_no_model_and_a_used_one_is_silent():
    code = f"""
import sys, spacy
spacy.tokens.Token.set_extension("edu", default="mine")
nlp = spacy.blank("en")
assert nlp("A word")[0]._.edu == "mine"
print({{"benepar", "onnxruntime", "transformers", "pycrfsuite"}} & set(sys.modules))
spacy.tokens.Span.set_extension("parent", default="mine")  # benepar wants this name too
nlp.add_pipe("edu_segmenter", config={{"model": "paper"}})
doc = nlp({TEXT!r})
print(len(doc.spans["edu"]), doc[:1]._.parent)
"""
    done = python("-c", code)
    assert (done.stdout.split(), done.stderr) == (["set()", "3", "mine"], "")
