"""Signals and secondary edges, in rs4 and in the other formats that hold them."""

import json
from dataclasses import replace
from random import Random

import pytest
from trees import document_with, random_tree

import spacy_edu
from spacy_edu import EduWarning
from spacy_edu.data.discourse import SecondaryEdge, Signal

RS4 = """<rst><header>
<relations><rel name="cause" type="rst"/><rel name="list" type="multinuc"/></relations>
<sigtypes><sig type="dm" subtypes="dm"/><sig type="graphical" subtypes="colon;layout"/></sigtypes>
</header><body>
<segment id="1" parent="20" relname="span">We stayed &lt;P&gt;</segment>
<segment id="2" parent="10" relname="list">because it rained</segment>
<segment id="3" parent="10" relname="list">and then it snowed .</segment>
<group id="10" type="multinuc" parent="1" relname="cause"/>
<group id="20" type="span"/>
<secedges><secedge id="3-1" source="3" target="1" relname="sequence"/></secedges>
<signals>
<signal source="10" type="dm" subtype="dm" tokens="4" status="gold"/>
<signal source="3" type="graphical" subtype="layout" tokens=""/>
<signal source="3-1" type="orphan" subtype="orphan" tokens="7,8"/>
</signals></body></rst>"""


def read_rs4(tmp_path, content=RS4):
    (tmp_path / "given.rs4").write_text(content)
    return next(spacy_edu.read(tmp_path / "given.rs4"))


def through(document, path):
    spacy_edu.write(document, path)
    return next(spacy_edu.read(path))


def additions(document):
    return document.rst_tree.node_signals, document.rst_tree.secondary_edges


def test_a_signal_has_its_node_and_its_words(tmp_path):
    document = read_rs4(tmp_path)
    assert document.text == "We stayed\n\nbecause it rained and then it snowed ."
    assert document.rst_tree.signals == (
        ((1, 3), Signal("dm", "dm", ((11, 18),), "gold")),
        ((2, 3), Signal("graphical", "layout")),
    )
    orphan = Signal("orphan", "orphan", ((29, 32), (33, 37)))
    assert document.rst_tree.secondary_edges == (
        SecondaryEdge((2, 3), (0, 1), "sequence", (orphan,)),
    )


def test_the_header_declares_all_that_was_declared_or_used(tmp_path):
    spacy_edu.write(read_rs4(tmp_path), tmp_path / "a.rs4")
    written = (tmp_path / "a.rs4").read_text()
    assert '<sig type="graphical" subtypes="colon;layout"/>' in written
    assert '<sig type="orphan" subtypes="orphan"/>' in written
    assert '<rel name="sequence" type="rst"/>' in written


@pytest.mark.parametrize("name", ["rs4", "jsonl", "spacy"])
@pytest.mark.parametrize("seed", range(5))
def test_any_signals_come_back(tmp_path, name, seed):
    rng, tree = Random(seed), random_tree(seed, 9)
    document, extents = document_with(tree), list(tree.indices)
    # Some are only a part of what whitespace separates.
    words = [word for a, b, _ in document.edus for word in [(a, a + 4), (b - 2, b - 1)]]

    def signal():
        return Signal("<dm>", 'a "b"', tuple(sorted(rng.sample(words, rng.randrange(3)))))

    edges = [SecondaryEdge(*rng.sample(extents, 2), "cause", (signal(),)) for _ in range(3)]
    document.rst_tree = replace(
        tree,
        signals=tuple((rng.choice(extents), signal()) for _ in range(8)),
        secondary_edges=(*edges, edges[0]._replace(relation="list")),
    )
    copy = through(document, tmp_path / f"a.{name}")
    assert (copy.text, copy.rst_tree, additions(copy)) == (document.text, tree, additions(document))


@pytest.mark.parametrize("name", ["rs3", "dis", "rsd", "csv"])
def test_a_format_without_signals_says_so(tmp_path, name):
    with pytest.warns(EduWarning, match="no place for its signals.*write rs4"):
        copy = through(read_rs4(tmp_path), tmp_path / f"a.{name}")
    assert not copy.rst_tree.all_signals()


@pytest.mark.parametrize(
    ("old", "new"), [('"10" type="dm"', '"99" type="dm"'), ('tokens="4"', 'tokens="400"')]
)
def test_a_signal_that_points_nowhere_is_warned_of(tmp_path, old, new):
    document = read_rs4(tmp_path, RS4.replace(old, new))
    with pytest.warns(EduWarning, match="signals that lack their node or their words"):
        assert len(through(document, tmp_path / "a.rs4").rst_tree.all_signals()) == 2


def test_a_damaged_stored_signal_is_named(tmp_path):
    spacy_edu.write(read_rs4(tmp_path), tmp_path / "a.jsonl")
    record = json.loads((tmp_path / "a.jsonl").read_text())
    record["rst_tree"]["secondary_edges"][0]["target"] = 99
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    with pytest.warns(EduWarning, match="secondary edge needs the indices of two nodes"):
        assert next(spacy_edu.read(tmp_path / "a.jsonl")).rst_tree is None
