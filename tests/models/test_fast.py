"""The "fast" model, which makes no constituency trees but otherwise works as the others do."""

import pytest
import spacy
from helpers import EDUS, HARD_INPUTS, SAMPLE, TEXT, assert_guarantees, build, edus, sample_examples

import spacy_edu
from spacy_edu import EduError


@pytest.fixture(scope="module")
def fast():
    return spacy_edu.load("fast")


def test_it_finds_units_and_sentences(fast):
    doc = fast(TEXT)
    assert edus(doc) == EDUS and len(list(doc.sents)) == 2
    assert all(0.9 < score < 1 for score in doc.spans["edu"].attrs["scores"][1:])


def test_the_guarantees_hold_on_hard_inputs(fast):
    for doc in fast.pipe(row["text"] for row in HARD_INPUTS):
        assert_guarantees(doc)


def test_constraints_thresholds_and_nbest_work(fast):
    doc = fast.make_doc(TEXT)
    doc[3]._.is_edu_start, doc[1]._.is_edu_start = False, True
    assert edus(fast(doc))[:2] == ["She", "stayed home because the trains weren't running."]
    assert len(edus(build(model="fast", threshold=1)(TEXT))) == 2
    doc = fast(TEXT)
    (best, odds), (_, next_odds) = fast.get_pipe("edu_segmenter").nbest(next(doc.sents), 2)
    assert [edu.text for edu in best] == EDUS[:2] and odds > next_odds


def test_parse_and_explain_say_what_it_lacks(fast, cli):
    with pytest.raises(EduError, match="parse needs trees, and the model 'fast' makes none"):
        fast.get_pipe("edu_segmenter").parse(fast(TEXT))
    code, _, errors = cli("explain", TEXT, "--model", "fast")
    assert code == 1 and 'Use the "default" model' in errors


def test_it_saves_loads_and_adapts(fast, cli, tmp_path):
    fast.to_disk(tmp_path / "saved")
    assert edus(spacy.load(tmp_path / "saved")(TEXT)) == EDUS
    assert cli("train", SAMPLE / "dep", "--base", "fast", "--output", "adapted")[0] == 0
    assert edus(spacy_edu.load("adapted")(TEXT)) == EDUS


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"encoder": "shallow"}, 'no chart. Set syntax to "none"'),
        ({"feature_set": "words.v1"}, "Set global_features to false"),
    ],
)
def test_settings_that_need_a_tree_say_so(settings, fix):
    nlp = build()
    with pytest.raises(EduError, match=fix):
        nlp.get_pipe("edu_segmenter").initialize(
            lambda: sample_examples(nlp), adapt=False, **settings
        )
