"""Discourse trees as data: reading, writing, and what is derived from them."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from helpers import read_one, units
from hypothesis import given
from hypothesis import strategies as st
from rst2dep import make_rsd
from trees import FERRY, document_with, random_tree

import spacy_edu
from spacy_edu import Document, EduError, EduWarning
from spacy_edu.data.discourse import NUCLEUS, SATELLITE, SPAN, Node, TreeBuilder
from spacy_edu.data.document import edus_from_starts
from spacy_edu.data.relations import rst_dt_class
from spacy_edu.evaluation.parseval import ABOVE, ALL, INSIDE, TreeTally
from spacy_edu.rst.binary import Split, splits_of, tree_from_splits
from spacy_edu.rst.dependencies import links_of

FORMATS = ["rs3", "dis", "rsd", "jsonl", "spacy"]
RS3 = """<rst><header><relations><rel name="cause" type="rst"/><rel name="list" type="multinuc"/>
<rel name="unused" type="rst"/></relations></header><body>
<segment id="1" parent="5" relname="list">We ran</segment>
<segment id="2" parent="5" relname="list">and hid</segment>
<segment id="3" parent="5" relname="cause">as it hailed.</segment>
<segment id="4">The end.</segment>
<group id="5" type="multinuc" parent="6" relname="span"/><group id="6" type="span"/>
</body></rst>"""


def through(document, folder, name):
    """Write the document in a format, and read it back."""
    spacy_edu.write(document, folder / f"a.{name}", force=True)
    return read_one(folder / f"a.{name}")


@given(st.integers(), st.integers(4, 14), st.integers(1, 3), st.sampled_from(FORMATS))
def test_any_forest_survives_any_format(tmp_path_factory, seed, count, roots, name):
    document = document_with(random_tree(seed, count, roots))
    copy = through(document, tmp_path_factory.mktemp("trees"), name)
    assert (copy.rst_tree, units(copy)) == (document.rst_tree, units(document))


@given(
    st.integers(),
    st.lists(st.text("ab _!()|%20&#;\t\n\xa0", max_size=6).filter(str.strip), min_size=1),
    st.sampled_from(FORMATS),
)
def test_any_names_survive_even_in_a_list_that_mixes_them(tmp_path_factory, seed, names, name):
    tree, rng = random_tree(seed, 9), Random(seed)
    nodes = (
        node._replace(relation=rng.choice(names) + "s" * (node.nuclearity == SATELLITE))
        if node.relation not in (None, SPAN)
        else node
        for node in tree.nodes
    )
    document = document_with(replace(tree, nodes=tuple(nodes)))
    assert through(document, tmp_path_factory.mktemp("names"), name).rst_tree == document.rst_tree


def test_dis_keeps_a_name_in_one_word_and_reads_one_with_spaces(tmp_path):
    document = document_with(tree_from_splits([Split(0, 1, 2, "NS", "volitional cause")], 2))
    assert through(document, tmp_path, "dis").rst_tree == document.rst_tree
    written = (tmp_path / "a.dis").read_text()
    assert "(rel2par volitional%20cause)" in written
    (tmp_path / "b.dis").write_text(written.replace("%20", " "))
    assert read_one(tmp_path / "b.dis").rst_tree == document.rst_tree


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("text", "expected"), [("", []), (" \n", []), ("Rain.", ["Rain."])])
def test_a_text_that_is_too_short_for_a_tree_is_read_back(tmp_path, name, text, expected):
    copy = through(Document("a", text, edus_from_starts(text, [])), tmp_path, name)
    assert (units(copy), copy.rst_tree) == (expected, None)


def test_what_parse_writes_for_an_empty_text_is_read_back(cli):
    Path("empty.txt").write_text("")
    assert cli("parse", "empty.txt", "--output", "copy.dis")[0] == 0
    assert read_one("copy.dis").edus == []


def test_a_nucleus_takes_its_left_satellites_first():
    builder = TreeBuilder(5)
    roles = [
        (SATELLITE, "a"),
        (SATELLITE, "b"),
        (NUCLEUS, SPAN),
        (SATELLITE, "c"),
        (SATELLITE, "d"),
    ]
    tree = builder.tree([builder.join((edu, *role) for edu, role in enumerate(roles))])
    assert splits_of(tree) == [
        Split(0, 4, 5, "NS", "d"),
        Split(0, 3, 4, "NS", "c"),
        Split(0, 1, 3, "SN", "a"),
        Split(1, 2, 3, "SN", "b"),
    ]


@given(st.integers(), st.integers(2, 14))
def test_our_dependencies_are_those_that_rst2dep_finds_in_our_rs3(tmp_path_factory, seed, count):
    tree, path = random_tree(seed, count, multinuclear=["list"]), tmp_path_factory.mktemp("rs3")
    spacy_edu.write(document_with(tree), path / "a.rs3")
    rows = [line.split("\t") for line in make_rsd(str(path / "a.rs3")).splitlines() if line]
    found = [(int(r[6]) - 1, r[7][:-2]) if r[6] != "0" else (None, None) for r in rows]
    assert found == [link[:2] for link in links_of(tree)]


@given(st.integers(), st.integers(2, 14))
def test_a_tree_has_a_split_between_each_two_edus_and_is_rebuilt_from_them(seed, count):
    splits = splits_of(random_tree(seed, count))
    assert sorted(split.middle for split in splits) == list(range(1, count))
    assert splits_of(tree_from_splits(splits, count)) == splits


@pytest.mark.parametrize("name", FORMATS)
def test_nothing_recurses_on_a_deep_tree(tmp_path, name):
    splits = [Split(edu, edu + 1, 3000, "NS", "cause") for edu in range(2999)]
    document = document_with(tree_from_splits(splits, 3000))
    assert through(document, tmp_path, name).rst_tree == document.rst_tree
    assert spacy_edu.render(document).count('class="arc up"') == 2999


@pytest.mark.parametrize("name", FORMATS)
def test_text_that_looks_like_the_format_stays_text(tmp_path, name):
    texts = ["a &amp; b <i>", "c_!) (leaf 9)", "( Root (span 1 7) d"]
    copy = through(document_with(random_tree(0, 3), texts), tmp_path, name)
    assert (units(copy), copy.rst_tree) == (texts, random_tree(0, 3))


def test_rs3_gives_a_forest_and_keeps_its_inventory(cli):
    Path("a.rs3").write_text(RS3)
    assert read_one("a.rs3").rst_tree.nodes == (
        Node(0, 3),
        Node(0, 2, "nucleus", "span"),
        Node(0, 1, "nucleus", "list"),
        Node(1, 2, "nucleus", "list"),
        Node(2, 3, "satellite", "cause"),
        Node(3, 4),
    )
    assert cli("convert", "a.rs3", "-o", "copy.rs3") == (0, "", "")
    assert read_one("copy.rs3").rst_tree == read_one("a.rs3").rst_tree
    assert 'name="unused"' in Path("copy.rs3").read_text()


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("rs3", 'id="6" type="span"', 'id="6" type="span" parent="5" relname="list"', "circle"),
        ("rs3", 'parent="6"', 'parent="9"', "parent, 9, that is gone"),
        ("rs3", 'id="4"', 'id="4" parent="1" relname="cause"', "across others"),
        ("rs3", 'id="4"', 'id="3"', "one id"),
        ("dis", "Nucleus (span 1 2)", "Satellite (span 1 2)", "no nucleus"),
        ("dis", "(span 1 2)", "(span 1 9)", "outside the 4 units"),
        ("dis", "Nucleus (span 1 2)", "Nucelus (span 1 2)", "span 1 2' is mistyped"),
        ("dis", "(span 1 2)", "(spam 1 2)", "spam 1 2' is mistyped"),
        ("rsd", "1\tcause_r", "8\tcause_r", "head, 8, that is no unit"),
        ("jsonl", '"version": 1', '"version": 7', "upgrade"),
        ("jsonl", '"end": 2', '"end": "2"', "outside"),
    ],
)
def test_a_malformed_tree_gets_a_warning_and_still_gives_its_edus(tmp_path, name, old, new, cause):
    (tmp_path / "a.rs3").write_text(RS3)
    path = tmp_path / f"a.{name}"
    if name != "rs3":
        spacy_edu.write(read_one(tmp_path / "a.rs3"), path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.warns(EduWarning, match=f"a.{name}.*only the EDUs.*{cause}"):
        document = read_one(path)
    assert (len(document.edus), document.rst_tree) == (4, None)


def test_what_is_not_carried_gets_one_warning(cli):
    signals = '<signals><signal source="3" type="dm" subtype="dm" tokens="5"/></signals></body>'
    for name in "ab":
        Path(f"{name}.rs4").write_text(RS3.replace("</body>", signals))
    assert cli("convert", "*.rs4", "--to", "csv")[2].count("no place for its signals") == 1
    assert cli("convert", "*.rs4", "--to", "edus")[2].count("no place for its discourse tree") == 1
    _, output, errors = cli("segment", "*.rs4", "--to", "jsonl")
    assert errors.count("warning") == errors.count("tree is dropped") == 1
    assert "rst_tree" not in json.loads(output.splitlines()[0])


def test_a_tree_over_other_edus_is_refused(tmp_path):
    document = read_one(FERRY)
    with pytest.raises(EduError, match="11 EDUs, and a tree over 12"):
        spacy_edu.write(replace(document, edus=document.edus[1:]), tmp_path / "a.rs3")
    assert not (tmp_path / "a.rs3").exists()


def test_parseval_counts_splits_and_classes_of_relation():
    def tree(*splits):
        return document_with(tree_from_splits([Split(*split) for split in splits], 4))

    gold = tree(
        (0, 2, 4, "NN", "joint-list"), (0, 1, 2, "NS", "causal-cause"), (2, 3, 4, "SN", "a")
    )
    found = tree(
        (0, 3, 4, "NN", "joint-other"), (0, 2, 3, "NS", "b"), (0, 1, 2, "SN", "causal-result")
    )
    gold.sentence_starts, tally = [0, gold.edus[2].start], TreeTally()
    tally.add(gold, found)
    thirds = {"span": 2 / 3, "nuclearity": 1 / 3, "relation": 2 / 3, "full": 1 / 3}
    assert tally.f1()[ALL] == pytest.approx(thirds)
    assert (tally.f1()[INSIDE]["span"], tally.f1()[ABOVE]["full"]) == pytest.approx((2 / 3, 2 / 3))
    assert [tally.relations[name].prf()[2] for name in ("causal", "a")] == [1, 0]


def test_two_annotators_trees_are_compared(cli):
    Path("b.dis").write_text(FERRY.read_text().replace("adversative-concession", "causal-cause", 1))
    scores = json.loads(cli("evaluate", FERRY, "--predicted", "b.dis", "--json")[1])
    expected = {"span": 1, "nuclearity": 1, "relation": 10 / 11, "full": 10 / 11}
    assert scores["rst"]["all"] == pytest.approx(expected)


def test_rst_dts_relations_fall_into_their_classes():
    names = "elaboration-additional-e", "List", "comment-topic", "comment-e", "Same-Unit", "span"
    expected = ["elaboration", "joint", "topic-comment", "evaluation", "same-unit", "span"]
    assert list(map(rst_dt_class, names)) == expected


def test_a_satellite_between_two_nuclei_makes_no_node_with_one_child():
    builder = TreeBuilder(3)
    root = builder.join([(0, NUCLEUS, "list"), (1, SATELLITE, "cause"), (2, NUCLEUS, "list")])
    tree = builder.tree([root])
    assert [len(children) for children in tree.children] == [2, 2, 0, 0, 0]
    assert type(tree).from_json(tree.to_json(), 3) == tree
