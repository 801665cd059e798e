"""Spans and subtrees are written and drawn as documents of their own."""

import re
from pathlib import Path

import pytest
from helpers import SAMPLE, read_one, units
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu import Document, EduError, read, render, to_doc, write
from spacy_edu.data.document import Origin, edus_from_starts
from spacy_edu.formats.catalogue import WRITABLE
from spacy_edu.pipeline.segmented import as_documents


@pytest.fixture(scope="module")
def doc():
    return to_doc(read_one(SAMPLE / "rst/lisp_nary/SAMPLE_news_ferry.dis"))


def visible(text):
    return "".join(text.split())


@pytest.mark.parametrize("extension", WRITABLE)
@pytest.mark.filterwarnings("ignore:.*no place for")
def test_every_format_takes_a_subtree_and_a_span(doc, tmp_path, extension):
    node = next(n for n in doc._.rst_tree.walk() if n.span.start and len(n.children) > 1)
    for number, (item, span) in enumerate([(node, node.span), (doc[3:9], doc[3:9])]):
        write(item, path := tmp_path / f"{number}.{extension}")
        if extension in ("svg", "merge", "html"):
            assert all(token.text in path.read_text("utf-8") for token in span if token.is_alpha)
        else:
            assert visible(read_one(path).text) == visible(span.text)


def test_each_subtree_reads_back_with_its_relations(doc, tmp_path):
    nodes = list(doc._.rst_tree.walk())
    write(nodes, tmp_path / "a.jsonl")
    for node, found in zip(nodes, read(tmp_path / "a.jsonl"), strict=True):
        below = list(node.walk())
        assert units(found) == [" ".join(n.span.text.split()) for n in below if not n.children]
        relations = [n.relation for n in found.rst_tree.nodes[1:]] if found.rst_tree else []
        assert relations == [n.relation for n in below[1:]]


@given(st.data())
def test_a_span_keeps_its_words_its_boundaries_and_its_whole_subtrees(doc, data):
    start = data.draw(st.integers(0, len(doc)))
    span = doc[start : data.draw(st.integers(start, len(doc)))]
    (part,) = as_documents(span, "edu")
    assert visible("".join(units(part))) == visible(span.text)
    inner = [edu.start_char - span.start_char for edu in doc.spans["edu"]]
    assert [edu.start for edu in part.edus[1:]] == [
        offset for offset in inner if part.edus and part.edus[0].start < offset < len(span.text)
    ]
    if tree := part.checked_rst_tree():
        assert type(tree).from_json(tree.to_json(), len(part.edus)) == tree
    assert "spacy-edu" in render(span)


def test_spans_keep_their_source_and_pages_and_get_files_of_their_own(cli):
    text = "We left. It rained. We ran."
    pages = [Origin(0, 1), Origin(9, 2)]
    edus = edus_from_starts(text, [9, 20])
    doc = to_doc(Document("walk", text, edus, source="walk.pdf", origins=pages))
    write(doc.spans["edu"], "out", format="jsonl")
    found = [(d.source, d.origin_at(0)["page"], d.text) for d in read("out")]
    assert sorted(found) == [
        ("walk.pdf", 1, "We left."),
        ("walk.pdf", 2, "It rained."),
        ("walk.pdf", 2, "We ran."),
    ]
    assert Path("out/walk_9-19.jsonl").exists()


@pytest.mark.parametrize("item", ["A text.", ["A text."], None, 3])
def test_anything_else_is_refused_by_name(item):
    with pytest.raises(EduError, match=f"got {re.escape(repr(item).strip('[]'))}"):
        render(item)
