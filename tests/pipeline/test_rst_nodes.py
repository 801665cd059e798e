"""Moving about in a discourse tree, and its nodes' scores."""

import json
import pickle
from dataclasses import replace

import pytest
from helpers import SAMPLE, TEXT, read_one, sample_text
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from trees import BRIDGE, random_forest

import spacy_edu
from spacy_edu import EduWarning
from spacy_edu.rst import parser as parser_module
from spacy_edu.rst.binary import Split, tree_from_splits
from spacy_edu.rst.confidence import with_node_scores
from spacy_edu.rst.search import Decision
from spacy_edu.spacy_doc.conversion import document_of
from spacy_edu.spacy_doc.details import set_tree


def scores(doc):
    return [node.score for node in doc._.rst_tree.walk()]


@pytest.mark.usefixtures("nlp")
@given(st.integers())
def test_parent_depth_head_and_walk_agree_with_the_children(seed):
    document = read_one(BRIDGE)
    forest = random_forest(seed, len(document.edus))
    root = spacy_edu.to_doc(replace(document, rst_tree=forest))._.rst_tree

    def under(node):
        return [node, *(below for child in node.children for below in under(child))]

    assert (root.parent, root.depth) == (None, 0)
    for node in under(root):
        assert list(node.walk()) == under(node) and node.score is None
        assert all((child.parent, child.depth) == (node, node.depth + 1) for child in node.children)
        nuclei = [child for child in node.children if child.nuclearity != "satellite"]
        assert node.head == (nuclei[0].head if nuclei else node.span)
        assert node.head == next(edu for edu, head, _ in node.dependencies() if head is None)


def test_a_very_deep_tree_can_be_walked(nlp):
    doc, count = nlp.make_doc("word " * 3000), 3000
    doc.spans["edu"] = [doc[i : i + 1] for i in range(count)]
    splits = [Split(i, i + 1, count, "SN", "cause") for i in range(count - 1)]
    set_tree(doc.spans["edu"], tree_from_splits(splits, count))
    found = [(node.depth, node.head.start) for node in doc._.rst_tree.walk()]
    assert (found[0], found[-1], len(found)) == ((0, 2999), (2999, 2999), 5999)


def test_every_node_but_the_root_has_a_score_and_a_plain_case_has_a_high_one(parsing):
    root, *others = parsing(sample_text())._.rst_tree.walk()
    assert root.score is None and scores(parsing("Hello.")) == [None]
    assert all(type(node.score) is float and 0 < node.score < 1 for node in others)
    condition, _ = parsing("If it rains, we will leave.")._.rst_tree.children
    assert condition.score > 0.8
    assert min(node.score for node in others) < 0.3


def test_scores_rank_and_reflect_how_often_satellites_are_right(parsing):
    parser, found = parsing.get_pipe("rst_parser"), []

    def attachment(node):
        return node.parent.span.text, node.span.text, node.relation.split("-")[0]

    def satellites(doc):
        return [node for node in doc._.rst_tree.walk() if node.nuclearity == "satellite"]

    for document in spacy_edu.read(SAMPLE / "rst"):
        gold = set(map(attachment, satellites(spacy_edu.to_doc(document))))
        doc = parser(spacy_edu.to_doc(document))
        found += ((node.score, attachment(node) in gold) for node in satellites(doc))
    found.sort()
    halves = found[: len(found) // 2], found[len(found) // 2 :]
    doubtful, sure = (sum(is_right for _, is_right in half) / len(half) for half in halves)
    assert sure > doubtful + 0.2
    assert abs(sum(score - is_right for score, is_right in found)) / len(found) < 0.15


def test_a_nucleus_is_not_in_doubt_because_its_satellites_relation_is():
    split = Split(0, 1, 2, "NS", "cause")
    tree = with_node_scores(tree_from_splits([split], 2), [Decision(split, 1, 1, 0.99, 0.2)], set())
    assert tree.score(1) > 0.8 and tree.score(2) < 0.4


def test_nodes_that_a_long_texts_cuts_dictate_are_doubtful(parsing, monkeypatch):
    """Within its part, the part's top node is the only possible one. That makes it no surer."""
    monkeypatch.setattr(parser_module, "MOST_EDUS_AT_ONCE", 20)
    cuts = []
    decide = parser_module.DiscourseParser.decisions

    def noting_cuts(*arguments):
        cuts.extend((result := decide(*arguments))[1])
        return result

    monkeypatch.setattr(parser_module.DiscourseParser, "decisions", noting_cuts)
    tree = document_of(parsing(sample_text())).rst_tree
    between_cuts = [i for i, node in enumerate(tree.nodes) if {*node[:2]} <= set(cuts)]
    found = [tree.score(child) for index in between_cuts for child in tree.children[index]]
    assert len(found) > 4 and max(found) < 0.5 < max(filter(None, tree.scores))


def test_scores_survive_storing(parsing, tmp_path):
    doc = parsing(TEXT)
    (binned,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(parsing.vocab)
    copies = [binned, Doc(parsing.vocab).from_bytes(doc.to_bytes()), doc.copy()]
    copies.append(spacy_edu.to_doc(pickle.loads(pickle.dumps(document_of(doc)))))
    for name in ("a.jsonl", "a.spacy"):
        spacy_edu.write(doc, tmp_path / name)
        copies.append(spacy_edu.to_doc(read_one(tmp_path / name)))
    assert all(scores(copy) == scores(doc) for copy in copies)
    record = json.loads((tmp_path / "a.jsonl").read_text())
    assert [node["score"] for node in record["rst_tree"]["nodes"]] == scores(doc)
    subtree = document_of(doc).rst_tree.under(1)
    assert list(subtree.scores) == [None, *scores(doc)[2 : len(subtree.nodes) + 1]]


@pytest.mark.parametrize("score", [1.5, -1, "high", True, [0.5]])
def test_a_score_that_is_no_probability_is_refused(parsing, tmp_path, score):
    spacy_edu.write(parsing(TEXT), tmp_path / "a.jsonl")
    record = json.loads((tmp_path / "a.jsonl").read_text())
    record["rst_tree"]["nodes"][1]["score"] = score
    (tmp_path / "b.jsonl").write_text(json.dumps(record))
    with pytest.warns(EduWarning, match="b.jsonl.*score must lie between 0 and 1"):
        assert read_one(tmp_path / "b.jsonl").rst_tree is None
