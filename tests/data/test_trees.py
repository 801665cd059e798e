"""Constituency trees: reading and writing brackets, normalising, and cutting."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu import EduError
from spacy_edu.data.syntax_tree import DEEPEST_TREE, SyntaxTree, read_brackets, write_brackets


def normalised(text):
    return [write_brackets(*sentence) for sentence in read_brackets(text, "trees.ptb")]


@pytest.mark.parametrize(
    "text",
    [
        "(ROOT (S (NP-SBJ (NN Dog) (NN food)) (VP (VBZ sells))))",
        "(TOP (S (NP (NML (NN Dog)) (NN food)) (VP (VBZ sells))))",
        "( (S (NP-SBJ=2 (NN Dog) (NN food))\n(VP (VBZ sells) (NP (-NONE- *T*-1)))) )",
    ],
)
def test_trees_from_any_source_are_normalised_one_way(text):
    assert normalised(text) == ["(S (NP (NN Dog) (NN food)) (VP (VBZ sells)))"]


def test_brackets_are_unescaped_in_words_and_kept_in_tags():
    ((words, tree),) = read_brackets("(NP (NNS file-LRB-s-RRB-) (-LRB- -LSB-))", "")
    assert (words, tree.tags) == (["file(s)", "["], ("NNS", "-LRB-"))


@pytest.mark.parametrize("text", ["(S (NN a))\n(S (NN b)", "(S (NN a))\n)", "\n(S (NN a) b)"])
def test_a_broken_tree_is_reported_with_its_line(text):
    with pytest.raises(EduError, match=r"trees\.ptb, line 2"):
        normalised(text)


def test_the_deepest_tree_needs_no_recursion():
    text = "(S " * DEEPEST_TREE + "(NN deep)" + ")" * DEEPEST_TREE
    assert normalised(text) == [text]


def test_selecting_and_cutting_keep_the_phrases_that_remain():
    ((_, tree),) = read_brackets("(S (NP (DT a) (NN b)) (VP (VB c) (NP (NN d))))", "")
    assert write_brackets("abbc", tree.select([0, 1, 1, 2])) == (
        "(S (NP (DT a) (NN b) (NN b)) (VP (VB c)))"
    )
    assert write_brackets("bcd", tree.part(1, 4)) == "(X (NN b) (VP (VB c) (NP (NN d))))"
    assert SyntaxTree.joined([tree, tree]).part(4, 8) == tree


leaves = st.sampled_from(["(NN cat)", "(-LRB- -LRB-)", "(. .)"])
trees = st.recursive(
    leaves,
    lambda children: st.builds(
        lambda label, parts: f"({label} {' '.join(parts)})",
        st.sampled_from(["S", "NP", "VP"]),
        st.lists(children, min_size=1, max_size=3),
    ),
)


@given(trees)
def test_a_normalised_tree_is_written_as_it_was_read(tree):
    assert normalised(f"(S {tree})") == [f"(S {tree})"]
