"""Discourse trees as columns of a table."""

import csv
import io
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import TEXT, read_one
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu import Document, EduWarning, read, write
from spacy_edu.data.discourse import NUCLEUS, SATELLITE, SPAN, DiscourseTree, Node, TreeBuilder
from spacy_edu.data.document import edus_from_starts

PLAIN = "document row edu text start_char end_char score sentence paragraph".split()
TREE_COLUMNS = "head relation nuclearity depth relation_score".split()
# "a" is explained by "b", and "c" is the second of a list.
TREE = DiscourseTree(
    (
        Node(0, 3),
        Node(0, 2, NUCLEUS, "joint"),
        Node(0, 1, NUCLEUS, SPAN),
        Node(1, 2, SATELLITE, "cause"),
        Node(2, 3, NUCLEUS, "joint"),
    ),
    (None, 0.1, 0.2, 0.3, 0.4),
)


def document_with(tree, name="d", **fields):
    text = " ".join("abcdefghijklmnop"[: tree.edu_count if tree else 2])
    edus = edus_from_starts(text, range(0, len(text), 2))
    return Document(name, text, edus, rst_tree=tree, fields=fields)


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@st.composite
def forests(draw):
    """Join neighbours at random: into lists, or into a nucleus with satellites on either side."""
    count = draw(st.integers(2, 14))
    builder, tops = TreeBuilder(count), list(range(count))
    while len(tops) == count or (len(tops) > 1 and draw(st.integers(0, 9))):
        start = draw(st.integers(0, len(tops) - 2))
        joined = tops[start : start + draw(st.integers(2, 4))]
        nucleus = draw(st.sampled_from([None, *joined]))
        name = draw(st.sampled_from(["list", "=sum", "a, b"]))
        roles = dict.fromkeys(joined, (NUCLEUS if nucleus is None else SATELLITE, name))
        roles[nucleus] = NUCLEUS, SPAN
        tops[start : start + len(joined)] = [builder.join((top, *roles[top]) for top in joined)]
    return builder.tree(tops)


def test_each_edu_has_its_head_its_attaching_node_and_its_leafs_depth(tmp_path):
    write(document_with(TREE), tmp_path / "a.csv")
    rows = rows_of(tmp_path / "a.csv")
    assert list(rows[0]) == PLAIN + TREE_COLUMNS
    assert [[row[column] for column in TREE_COLUMNS] for row in rows] == [
        ["", "", "", "2", ""],
        ["0", "cause", "satellite", "2", "0.3"],
        ["0", "joint", "nucleus", "1", "0.4"],
    ]
    again = read_one(tmp_path / "a.csv")
    assert (again.rst_tree.scores, again.fields) == ((None, None, None, 0.3, 0.4), {})


@given(forests(), st.sampled_from(["csv", "tsv"]))
def test_any_forest_is_read_back_from_its_table(tree, extension):
    with tempfile.TemporaryDirectory() as folder:
        write(document_with(tree), Path(folder, f"a.{extension}"))
        assert read_one(Path(folder, f"a.{extension}")).rst_tree == tree


def test_a_field_makes_way_for_a_trees_column_only_in_a_table_with_trees(tmp_path):
    plain, parsed = document_with(None, "p", head="Ann"), document_with(TREE, depth="deep")
    write(plain, tmp_path / "a.csv")
    assert list(rows_of(tmp_path / "a.csv")[0]) == [*PLAIN, "head"]
    write([plain, parsed], tmp_path / "a.csv")
    first, *_, last = rows_of(tmp_path / "a.csv")
    assert [first[key] for key in ("head", "depth", "input_head")] == ["", "", "Ann"]
    assert [last[key] for key in ("head", "depth", "input_depth")] == ["0", "1", "deep"]
    assert [document.rst_tree for document in read(tmp_path / "a.csv")] == [None, TREE]


def test_a_table_that_was_saved_again_or_retyped_keeps_its_tree(tmp_path):
    write(document_with(TREE), tmp_path / "a.csv")
    content = (tmp_path / "a.csv").read_text().replace(",0,cause", ",0.0, cause")
    (tmp_path / "a.csv").write_text(content.replace("relation_score", "Relation Score"))
    assert "0.0, cause" in content and read_one(tmp_path / "a.csv").rst_tree == TREE


@pytest.mark.parametrize(
    ("new", "cause"),
    [("7,cause,satellite", "no EDU"), ("1,cause,satellite", "circle"), ("0,cause,", "neither")],
)
def test_a_broken_tree_costs_a_table_only_the_tree(tmp_path, new, cause):
    write(document_with(TREE), path := tmp_path / "a.csv")
    path.write_text(path.read_text().replace("0,cause,satellite", new))
    with pytest.warns(EduWarning, match=f"line 2: only the EDUs.*{cause}"):
        document = read_one(path)
    assert (len(document.edus), document.rst_tree) == (3, None)


def test_a_list_of_different_relations_gets_a_warning(tmp_path):
    nodes = (*TREE.nodes[:-1], Node(2, 3, NUCLEUS, "contrast"))
    with pytest.warns(EduWarning, match="no place for the first nucleus's"):
        write(document_with(replace(TREE, nodes=nodes)), tmp_path / "a.csv")


def test_parse_writes_a_table_with_the_inputs_columns(cli):
    Path("a.csv").write_text(f"genre,text\nnews,{TEXT}\n")
    code, output, errors = cli("parse", "a.csv", "--to", "csv")
    rows = list(csv.DictReader(io.StringIO(output)))
    assert (code, errors, [row["genre"] for row in rows]) == (0, "", ["news"] * 3)
    assert [row["head"] for row in rows].count("") == 1
    assert all(0 < float(row["relation_score"]) <= 1 for row in rows if row["head"])
