"""The features of the paper's Table 1, spelt out for one sentence."""

import pytest
from helpers import python

from spacy_edu.data.passage import ParsedSentence
from spacy_edu.data.spelling import Spelling
from spacy_edu.data.syntax_tree import read_brackets
from spacy_edu.edu.constituents import Constituents
from spacy_edu.edu.features import Tokens, basic_features_of, bucket, global_features, paired
from spacy_edu.edu.lemmas import learn_lemmas, lemma_of
from spacy_edu.edu.settings import FeatureRules, FeatureSettings
from spacy_edu.edu.vectors import SentenceVectors
from spacy_edu.evaluation.explanation import describe_feature

((WORDS, TREE),) = read_brackets(
    "(S (NP (PRP We)) (VP (VBD left) (S (VP (TO to) (VP (VB eat))))))", "test"
)
LEMMAS = {"left V": "leave"}
TOKENS = Tokens(TREE.tags, ["we", "leave", "to", "eat"], Constituents(TREE))
BASIC = {
    "We": "tag=PRP, lemma=we, begins_sentence, "
    "starts.label=S, starts.depth=0, starts.rule=S -> NP VP, "
    "ends.label=NP, ends.depth=1, ends.rule=NP -> PRP",
    "left": "tag=VBD, lemma=leave, "
    "starts.label=VP, starts.depth=1, starts.rule=VP -> VBD S, "
    "ends.label=VBD, ends.depth=2, ends.rule=VBD",
    "to": "tag=TO, lemma=to, "
    "starts.label=S, starts.depth=2, starts.rule=S -> VP, "
    "ends.label=TO, ends.depth=4, ends.rule=TO",
    "eat": "tag=VB, lemma=eat, ends_sentence, "
    "starts.label=VP, starts.depth=4, starts.rule=VP -> VB, "
    "ends.label=S, ends.depth=0, ends.rule=S -> NP VP",
}


def named(prefix, features):
    return {f"{prefix}.{feature}" for feature in features.split(", ")}


def stretch(prefix, distance, constituents, subtree):
    return named(prefix, f"distance={distance}, constituents={constituents}, subtree={subtree}")


PAIRS = [named("left", BASIC[a]) | named("right", BASIC[b]) for a, b in zip(WORDS, WORDS[1:])]  # noqa: B905, RUF007
AT_THE_BOUNDARY = "left.tag=VBD, left.lemma=leave, right.tag=TO, right.lemma=to"
AT_THE_START = named("boundary_before", "is_sentence_edge, right.tag=PRP, right.lemma=we")
AT_THE_END = named("boundary_after", "is_sentence_edge, left.tag=VB, left.lemma=eat")
# Pass 1 has cut between "left" and "to".
GLOBAL = [
    AT_THE_START
    | named("boundary_after", AT_THE_BOUNDARY)
    | stretch("left.boundary_before", 1, 1, "PRP")
    | stretch("left.boundary_after", 2, 2, "S")
    | stretch("right.boundary_before", 2, 2, "S")
    | stretch("right.boundary_after", 1, 1, "VBD"),
    AT_THE_START
    | AT_THE_END
    | stretch("left.boundary_before", 2, 2, "S")
    | stretch("left.boundary_after", 3, 1, "VP")
    | stretch("right.boundary_before", 3, 3, "S")
    | stretch("right.boundary_after", 2, 1, "VP"),
    named("boundary_before", AT_THE_BOUNDARY)
    | AT_THE_END
    | stretch("left.boundary_before", 1, 1, "TO")
    | stretch("left.boundary_after", 2, 1, "VP")
    | stretch("right.boundary_before", 2, 1, "VP")
    | stretch("right.boundary_after", 1, 1, "VB"),
]


def in_context(vectors):
    first, middle, last = vectors
    return [
        first | {f"next.{f}" for f in middle},
        middle | {f"previous.{f}" for f in first} | {f"next.{f}" for f in last},
        last | {f"previous.{f}" for f in middle},
    ]


def vectors_of(evidence=None, **settings):
    sentence = ParsedSentence(tuple(WORDS), TREE)
    return SentenceVectors(
        sentence, FeatureSettings(**settings), LEMMAS, evidence or {}, FeatureRules()
    )


def test_pass_1_of_the_paper_sees_exactly_the_basic_and_contextual_features():
    expected = [dict.fromkeys(names, 1.0) for names in in_context(PAIRS)]
    assert vectors_of(feature_set="table1.v1").first_pass == expected


def test_pass_2_of_the_paper_adds_exactly_the_global_features():
    expected = in_context([basic | added for basic, added in zip(PAIRS, GLOBAL, strict=True)])
    found = vectors_of(feature_set="table1.v1").second_pass([False, True, False])
    assert found == [dict.fromkeys(names, 1.0) for names in expected]


def test_without_pairing_only_the_token_after_a_position_counts():
    found = paired([basic_features_of(TOKENS, i) for i in range(len(TOKENS))], pairing=False)
    assert list(map(set, found)) == [named("right", BASIC[word]) for word in WORDS[1:]]
    expected = [{name for name in names if not name.startswith("left.")} for names in GLOBAL]
    assert list(map(set, global_features(TOKENS, [2], pairing=False))) == expected


def test_the_extended_set_is_table_1_with_conjunctions_and_evidence():
    vector = vectors_of({"encoder": [-3.0, 2.5, -40.0]}).first_pass[1]
    assert in_context(PAIRS)[1] < vector.keys()
    assert "parent.label&left.ends.label&right.starts.label=VP | VBD | S" in vector
    assert vector["encoder.for"] == 2.5


def test_every_feature_can_be_put_in_words():
    vectors = vectors_of({"encoder": [1, -1, 1], "base": [1, -1, 1]}).second_pass([0, 1, 0])
    descriptions = {describe_feature(name) for vector in vectors for name in vector}
    assert 'the word before is "leave", and the word after is "to"' in descriptions
    assert "one word later, the largest phrase that starts here is S" in descriptions
    assert not any("_" in description for description in descriptions)


@pytest.mark.parametrize(("number", "name"), [(0, "0"), (5, "5"), (6, "6-7"), (999, "21+")])
def test_numbers_are_categories(number, name):
    assert bucket(number) == name


def test_lemmas_depend_on_the_tag_and_fall_back_on_the_word():
    table = learn_lemmas(
        [("saw", "VBD", "see"), ("saw", "NN", "saw"), ("N’T", "RB", "not")], Spelling()
    )
    assert [lemma_of("Saw", tag, table) for tag in ("VBN", "NN")] == ["see", "saw"]
    assert lemma_of("n't", "RB", table) == "not"
    assert lemma_of(Spelling()("Un\0known"), "JJ", table) == "unknown"


def test_the_segmenter_imports_neither_spacy_nor_torch():
    code = "import sys, spacy_edu.edu.fitting; print({'spacy', 'torch'} & set(sys.modules))"
    assert python("-c", code).stdout.strip() == "set()"
