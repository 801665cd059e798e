"""Finishing an annotator's discourse tree with `keep_tree`."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from helpers import read_one
from hypothesis import given
from hypothesis import strategies as st
from trees import BRIDGE, random_forest

import spacy_edu
from spacy_edu import Document, EduWarning
from spacy_edu.data.discourse import SATELLITE
from spacy_edu.rst import parser as parser_module
from spacy_edu.spacy_doc.conversion import document_of

# As rstWeb saves work in progress: a list of three, a link with no span above it, a span with an
# only child, a group that was emptied, and loose units that still name a relation.
BEGUN = """<rst><header><relations><rel name="why" type="rst"/><rel name="unused" type="rst"/>
<rel name="steps" type="multinuc"/></relations></header><body>
<segment id="1" relname="why">The storm came at noon.</segment>
<segment id="2" parent="9" relname="steps">We shut the windows,</segment>
<segment id="3" parent="9" relname="steps">fetched the dog</segment>
<segment id="4" parent="9" relname="steps">and lit a candle.</segment>
<segment id="5">The road was closed</segment>
<segment id="6" parent="5" relname="why">because a tree had fallen.</segment>
<segment id="7" parent="10" relname="span">If it clears,</segment>
<segment id="8" parent="0" relname="why">we will leave.</segment>
<group id="9" type="multinuc"/><group id="10" type="span"/><group id="11" type="span"/>
</body></rst>"""


@pytest.fixture(scope="module")
def finishing():
    nlp = spacy.blank("en")
    nlp.add_pipe("rst_parser", config={"keep_tree": True})
    return nlp


def assert_finishes(tree, forest):
    """Check that `tree` is whole, holds each of the forest's subtrees, and scores only the rest."""
    assert len(tree.roots) == 1 and tree.edu_count == forest.edu_count
    indices = {node[:2]: index for index, node in enumerate(tree.nodes)}
    for root in forest.roots:
        assert tree.under(indices[forest.nodes[root][:2]]) == forest.under(root)
    given_nodes = {node[:2] for node in forest.nodes if node.nuclearity}
    unscored = {extent for extent, index in indices.items() if tree.score(index) is None}
    assert unscored == {*given_nodes, (0, tree.edu_count)}


@given(seed=st.integers(), most_at_once=st.sampled_from([4, 7, 300]))
def test_any_forest_is_kept_and_finished_whole_or_in_parts(finishing, seed, most_at_once):
    document = read_one(BRIDGE)
    forest = random_forest(seed, len(document.edus))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parser_module, "MOST_EDUS_AT_ONCE", most_at_once)
        doc = finishing(spacy_edu.to_doc(replace(document, rst_tree=forest)))
    assert_finishes(document_of(doc).rst_tree, forest)


def test_the_command_finishes_a_file_from_rstweb(cli):
    Path("begun.rs3").write_text(BEGUN)
    forest = read_one("begun.rs3").rst_tree
    assert len(forest.roots) == 5
    assert cli("parse", "begun.rs3", "--keep-tree", "--output", "done.jsonl") == (0, "", "")
    assert_finishes(read_one("done.jsonl").rst_tree, forest)
    assert cli("parse", "begun.rs3", "--keep-tree", "--output", "done.rs3") == (0, "", "")
    done = read_one("done.rs3")
    assert done.rst_tree == read_one("done.jsonl").rst_tree
    assert {("unused", "rst"), ("mode-means", "rst")} <= set(done.originals.relations)
    condition = next(node for node in done.rst_tree.nodes if node[:2] == (6, 7))
    assert condition[2:] == (SATELLITE, "contingency-condition")


def test_the_command_keeps_a_whole_tree_and_parses_a_text_that_has_none(cli):
    Path("a.txt").write_text("We left because it rained.")
    code, output, messages = cli("parse", BRIDGE, "a.txt", "--keep-tree", "--to", "jsonl")
    kept, parsed = (json.loads(line)["rst_tree"] for line in output.splitlines())
    assert (code, messages) == (0, "") and kept == read_one(BRIDGE).rst_tree.to_json()
    assert parsed["nodes"][-1]["relation"] == "causal-cause"


def test_the_command_refuses_to_keep_a_tree_over_edus_that_it_replaces(cli):
    code, _, messages = cli("parse", BRIDGE, "--keep-tree", "--resegment")
    assert code != 0 and "--resegment replaces" in messages


def test_without_the_setting_a_given_tree_has_no_effect(finishing):
    nlp, document = spacy.blank("en"), read_one(BRIDGE)
    nlp.add_pipe("rst_parser")
    replaced = document_of(nlp(spacy_edu.to_doc(document))).rst_tree
    from_nothing = document_of(finishing(spacy_edu.to_doc(replace(document, rst_tree=None))))
    assert replaced == from_nothing.rst_tree != document.rst_tree
    assert replaced.scores == from_nothing.rst_tree.scores


def test_a_tree_that_cannot_be_kept_gets_a_warning(finishing):
    doc = spacy_edu.to_doc(read_one(BRIDGE))
    doc.spans["edu"][0] = doc.spans["edu"][0][1:]
    with pytest.warns(EduWarning, match="keep_tree cannot keep"):
        finishing(doc)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert finishing(spacy_edu.to_doc(Document("a", " ", [])))._.rst_tree is None
