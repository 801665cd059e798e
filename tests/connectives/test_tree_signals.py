"""Which node of a tree a connective becomes a signal of."""

from dataclasses import replace

import pytest

from spacy_edu import Connective, Document, Edu
from spacy_edu.connectives.tree_signals import signalled_tree
from spacy_edu.rst.binary import Split, tree_from_splits

TEXT = "aa so bb or cc"
A, B, C = ((0, 2),), ((6, 8),), ((12, 14),)


def signalled(nuclearity, *connectives):
    tree = tree_from_splits([Split(0, 1, 3, nuclearity, "cause"), Split(1, 2, 3, "NN", "list")], 3)
    edus = [Edu(0, 2), Edu(3, 8), Edu(9, 14)]
    document = Document("", TEXT, edus, rst_tree=tree, connectives=list(connectives))
    tree = signalled_tree(document)
    assert signalled_tree(replace(document, rst_tree=tree)).signals == tree.signals
    return [(extent, [TEXT[a:b] for a, b in signal.words]) for extent, signal in tree.signals]


@pytest.mark.parametrize(("nuclearity", "node"), [("NS", (1, 3)), ("SN", (0, 1)), ("NN", (1, 3))])
def test_it_goes_to_the_satellite_or_else_its_own_nucleus(nuclearity, node):
    so, or_ = Connective(3, 5, ("R",), (A, B), 0.9), Connective(9, 11, ("D",), (B, C), 0.9)
    assert signalled(nuclearity, so, or_) == [(node, ["so"]), ((2, 3), ["or"])]


def test_a_pair_is_one_signal():
    halves = (Connective(start, start + 2, ("D",), (B, C), 0.9) for start in (3, 9))
    assert signalled("NS", *halves) == [((2, 3), ["so", "or"])]


@pytest.mark.parametrize("arguments", [((), B), (((3, 4),), B), ()])
def test_one_that_relates_no_two_edus_is_none(arguments):
    assert signalled("NS", Connective(3, 5, ("R",), arguments, 0.9)) == []
