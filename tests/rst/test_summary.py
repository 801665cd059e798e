"""A summary is a node's opening."""

import pytest
import spacy
from helpers import HARD_INPUTS, sample_text
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import EduError
from spacy_edu.data.discourse import NUCLEUS, SATELLITE, SPAN, DiscourseTree, Node
from spacy_edu.spacy_doc.details import set_tree

BLANK = spacy.blank("en")


@pytest.fixture(scope="module")
def parsing():
    nlp = spacy_edu.load("fast")
    nlp.add_pipe("rst_parser")
    return nlp


def annotated(marked, *nodes):
    """Give the root over the EDUs between the ¦ marks. Without nodes, they form one list."""
    doc, edus, start = BLANK.make_doc(marked.replace("¦", "")), [], 0
    for text in marked.split("¦"):
        edus.append(doc.char_span(start, start + len(text.rstrip())))
        start += len(text)
    doc.spans["edu"] = edus
    nodes = nodes or [(edu, edu + 1, NUCLEUS, "joint-list") for edu in range(len(edus))]
    set_tree(doc.spans["edu"], DiscourseTree((Node(0, len(edus)), *(Node(*n) for n in nodes))))
    return doc._.rst_tree


def counts(node):
    """Give the numbers of sentences that a summary has, at any length."""
    found, limit = [], len(node.span.text)
    while units := node.summary(limit):
        found.insert(0, len(units))
        limit = len(" ".join(unit.text for unit in units)) - 1
    return found


def test_it_is_the_first_sentences_that_fit_with_none_skipped():
    root = annotated("We left ¦as it\nrained. ¦The long road home was shut. ¦We sat.")
    (unit,) = root.summary(30)
    assert str(unit) == "We left as it rained."
    assert [edu.text for edu in unit.edus] == ["We left", "as it\nrained."]
    assert counts(root) == [1, 2, 3] and root.summary(20) == []
    assert len(root.summary(11, length=lambda text: len(text.split()))) == 2


def test_only_headings_and_code_are_skipped(parsing):
    text = (
        "---\ntitle: Pump\n---\n\n# The pump is new.\n\nPhoto by Ann Lee\n\nIt moves water.\n\n"
        "```\nprint('It runs.')\n```\n\n***\n\n## Care\n\n- Oil the seal.\n\n> Never run it dry."
    )
    assert [unit.text for unit in parsing(text)._.rst_tree.summary(999)] == [
        *("Photo by Ann Lee", "It moves water.", "- Oil the seal.", "> Never run it dry.")
    ]


def test_an_annotators_heading_is_no_part_of_the_next_sentence():
    nodes = (0, 1, SATELLITE, "organization-heading"), (1, 2, NUCLEUS, SPAN)
    root = annotated("Harbour news ¦Two ferries were sold.", *nodes)
    assert [unit.text for unit in root.summary(99)] == ["Two ferries were sold."]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('Lee rose. ¦He said: "We won. ¦I stay." ¦We left.', [1, 3, 4]),
        ("Lee said, “Taxes are theft.\n\n¦“Roads are too.” ¦We left.", [2, 3]),
        ("> We won. ¦I stay.\n\n¦We left.", [2, 3]),
        ("Never do this:\n\n¦- Leave the stove on.\n\n¦We mean it.", [2, 3]),
        ("Lee rose. ¦“Is it safe?” ¦he asked. ¦We left.", [1, 3, 4]),
        ("वह आया। ¦हम गए। ¦बारिश हुई।", [1, 2, 3]),
    ],
)
def test_it_does_not_stop_in_a_quotation_or_where_the_text_runs_on(marked, expected):
    assert counts(annotated(marked)) == expected


@pytest.mark.parametrize(
    "relation", ["adversative-concession", "Contrast", "antithesis", "contingency-condition"]
)
def test_it_does_not_part_a_sentence_from_what_qualifies_it(relation):
    marked, pair = "It is free. ¦Visitors pay. ¦We left.", (0, 2, NUCLEUS, "joint-list")
    for first, second in [
        ((NUCLEUS, SPAN), (SATELLITE, relation)),
        ((SATELLITE, relation), (NUCLEUS, SPAN)),
        ((NUCLEUS, relation), (NUCLEUS, relation)),
    ]:
        root = annotated(marked, pair, (0, 1, *first), (1, 2, *second), (2, 3, *pair[2:]))
        assert counts(root) == [2, 3]
        assert counts(root.children[0].children[0]) == [1]


def test_a_condition_inside_the_next_sentence_is_no_obstacle():
    nodes = [(0, 1, NUCLEUS, "joint-list"), (1, 3, NUCLEUS, "joint-list")]
    nodes += [(1, 2, SATELLITE, "contingency-condition"), (2, 3, NUCLEUS, SPAN)]
    assert counts(annotated("It is free. ¦If it rains, ¦we leave.", *nodes)) == [1, 2]


def test_a_part_of_a_sentence_is_never_given():
    nodes = [(0, 2, NUCLEUS, "joint-list"), (0, 1, NUCLEUS, "list"), (1, 2, NUCLEUS, "list")]
    nodes += [(2, 4, NUCLEUS, "joint-list"), (2, 3, NUCLEUS, "list"), (3, 4, NUCLEUS, "list")]
    left, right = annotated("We met. ¦They denied ¦that it leaks. ¦It is old.", *nodes).children
    assert [unit.text for unit in left.summary(99)] == ["We met."] and right.summary(99) == []


@pytest.fixture(scope="module")
def long_root(parsing):
    return parsing(sample_text()[:1500])._.rst_tree


@given(st.integers(0, 1500), st.sampled_from([len, lambda text: len(text.split()) ** 1.1]))
def test_a_summary_fits_and_is_the_start_of_any_longer_one(long_root, limit, length):
    units = long_root.summary(limit, length)
    assert length(" ".join(unit.text for unit in units)) <= limit
    assert units == long_root.summary(float("inf"))[: len(units)]
    assert units or limit < 500


def test_odd_texts_and_bad_lengths(parsing):
    for case in HARD_INPUTS:
        if root := parsing(case["text"][:120])._.rst_tree:
            assert len(" ".join(unit.text for unit in root.summary(80))) <= 80
    for bad in (-1, "80", float("nan")):
        with pytest.raises(EduError, match="0 or more"):
            annotated("We left. ¦You stayed.").summary(bad)
