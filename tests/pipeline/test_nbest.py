import json
import math
from itertools import product
from pathlib import Path

import pytest
from helpers import EDUS, TEXT, crfsuite_probability, parsed_sentences, sample_text
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu import EduError
from spacy_edu.edu.chain import Chain

weights = st.floats(-8, 8)


def texts(candidates):
    return [[edu.text for edu in edus] for edus, _ in candidates]


@given(
    st.lists(st.tuples(weights, st.sampled_from([None, None, True, False])), max_size=7),
    st.tuples(*[st.tuples(weights, weights)] * 2),
    st.integers(1, 140),
)
def test_a_chain_agrees_with_brute_force(positions, transitions, n):
    scores = [score for score, _ in positions]
    decided = {i: label for i, (_, label) in enumerate(positions) if label is not None}
    odds = {
        labels: math.exp(
            sum(score * label for score, label in zip(scores, labels, strict=True))
            + sum(transitions[labels[i - 1]][labels[i]] for i in range(1, len(labels)))
        )
        for labels in product((False, True), repeat=len(scores))
        if all(labels[i] == label for i, label in decided.items())
    }
    exact = {labels: value / sum(odds.values()) for labels, value in odds.items()}
    chain = Chain(scores, transitions, decided)
    found = chain.nbest(n)
    assert [p for _, p in found] == pytest.approx(sorted(exact.values(), reverse=True)[:n])
    assert [p for _, p in found] == pytest.approx([exact[tuple(labels)] for labels, _ in found])
    assert len({tuple(labels) for labels, _ in found}) == len(found)
    assert exact[tuple(chain.best())] == pytest.approx(max(exact.values()))
    marginals = [sum(p for labels, p in exact.items() if labels[i]) for i in range(len(scores))]
    assert chain.probabilities() == pytest.approx(marginals, abs=1e-9)


@pytest.mark.parametrize("text", ["Yes", "We left because it rained.", "He said, smiling, no."])
def test_the_component_agrees_with_crfsuite_on_every_segmentation(each_in_prose, text):
    doc, component = each_in_prose(text), each_in_prose.get_pipe("edu_segmenter")
    segmenter = component._engine.model.segmenter
    vectors = segmenter.in_full(*parsed_sentences(each_in_prose, doc)).vectors
    exact = {
        (0, *(i for i, label in enumerate(labels, 1) if label == "B")): (
            crfsuite_probability(segmenter.second, vectors, labels) if labels else 1.0
        )
        for labels in product("BC", repeat=len(doc) - 1)
    }
    found = component.nbest(doc, 1000)
    assert [tuple(edu.start for edu in edus) for edus, _ in found] == sorted(
        exact, key=exact.get, reverse=True
    )
    assert [p for _, p in found] == pytest.approx(sorted(exact.values(), reverse=True))


def test_the_best_candidate_of_each_sentence_is_what_the_doc_got(nlp):
    doc = nlp(sample_text()[:900])
    best = [nlp.get_pipe("edu_segmenter").nbest(sentence, 1)[0][0] for sentence in doc.sents]
    assert [edu for edus in best for edu in edus] == list(doc.spans["edu"])


def test_candidates_keep_the_callers_boundaries_and_leave_the_doc_alone(nlp):
    doc = nlp.make_doc("We left because it rained")
    doc[1]._.is_edu_start, doc[2]._.is_edu_start = True, False
    before = doc.to_bytes()
    found = nlp.get_pipe("edu_segmenter").nbest(doc, 50)
    assert len(found) == 4 and sum(p for _, p in found) == pytest.approx(1)
    assert all(cut[0] == "We" and cut[1].startswith("left because") for cut in texts(found))
    assert doc.to_bytes() == before


def test_wrong_arguments_say_what_to_do(nlp):
    nbest, doc = nlp.get_pipe("edu_segmenter").nbest, nlp(TEXT)
    assert nbest(nlp(" \n"), 3) == [([], 1.0)]
    for arguments, message in (
        ((doc, 3), "each of doc.sents"),
        ((nlp.make_doc("One\n\nTwo"), 3), "each of doc.sents"),
        ((TEXT, 3), r"nbest\(nlp\(text\), n\)"),
        ((doc[:3], 0), "from 1 to"),
        ((doc[:3], 2.5), "whole number"),
    ):
        with pytest.raises(EduError, match=message):
            nbest(*arguments)


def test_the_command_lists_each_sentences_candidates(cli, nlp):
    Path("a.txt").write_text(TEXT)
    record, doc = json.loads(cli("segment", "a.txt", "--nbest", 3)[1]), nlp(TEXT)
    assert [edu["text"] for edu in record["edus"]] == EDUS
    for listed, sentence in zip(record["nbest"], doc.sents, strict=True):
        expected = nlp.get_pipe("edu_segmenter").nbest(sentence, 3)
        cuts = [[TEXT[e["start_char"] : e["end_char"]] for e in found["edus"]] for found in listed]
        assert cuts == texts(expected)
        assert [found["probability"] for found in listed] == pytest.approx(
            [p for _, p in expected], rel=1e-3
        )
    assert "--to jsonl" in cli("segment", "a.txt", "--nbest", 3, "--to", "rs3")[2]
    assert cli("segment", "a.txt", "--nbest", 0)[0] == 1
