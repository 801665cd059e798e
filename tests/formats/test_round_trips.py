"""Any document comes back from every format with all that the format can hold."""

import html
import re
from dataclasses import replace

import pytest
from helpers import read_one, units
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_edu import Document, read, render, write
from spacy_edu.data.document import edus_from_starts
from spacy_edu.data.syntax_tree import SyntaxTree, write_brackets

# XML and CSV have no control characters. A leading U+FEFF is a byte-order mark.
visible = st.characters(
    exclude_categories=["Cs", "Cc", "Z"], exclude_characters="\ufeff\ufffe\uffff"
)
word = st.text(visible, min_size=1, max_size=6).filter(lambda w: w.strip("_"))
word |= st.sampled_from(['"', "#", "=1", "'=", "<b>", "&amp;", "text", "1-2", "a,b", "(", "]]>"])
gap = st.sampled_from([" ", " ", "\n", "\t ", "\xa0", "\r\n\r\n"])


@st.composite
def documents(draw, word=word):
    """Draw a short document with awkward words and gaps, and with tokens, sentences and EDUs."""
    text, tokens, edus, sentences = "", [], [], []
    for content, space, level in draw(
        st.lists(st.tuples(word, gap, st.integers(0, 2)), min_size=1, max_size=8)
    ):
        level = 2 if not text or text.endswith("\n\r\n") else level
        edus += [len(text)] * (level > 0)
        sentences += [len(text)] * (level > 1)
        tokens.append((len(text), len(text) + len(content)))
        text += content + space
    scored = [e._replace(score=draw(st.integers(0, 8)) / 8) for e in edus_from_starts(text, edus)]
    return Document("name", text, scored, tokens, sentences)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round trips")


def opening_words(document, offsets):
    """Turn character offsets into the indices of words, which survive a change of spacing."""
    return [len(document.text[:offset].split()) for offset in offsets]


@pytest.mark.parametrize(
    "extension", ["edus", "jsonl", "csv", "tsv", "rs3", "conllu", "tok", "spacy"]
)
@given(documents())
def test_a_round_trip(folder, extension, document):
    write(document, folder / f"name.{extension}")
    found = read_one(folder / f"name.{extension}")
    assert (found.name, units(found)) == ("name", units(document))
    if extension in ("jsonl", "csv", "tsv", "conllu", "spacy"):
        for starts in (lambda d: d.sentence_starts or [0], Document.paragraph_starts):
            assert opening_words(found, starts(found)) == opening_words(document, starts(document))
    if extension in ("jsonl", "csv", "tsv", "spacy"):
        assert [edu.score for edu in found.edus] == [edu.score for edu in document.edus]
    if extension in ("jsonl", "spacy"):
        assert (found.text, found.edus) == (document.text, document.edus)


@pytest.mark.parametrize("extension", ["jsonl", "spacy"])
@settings(max_examples=15)  # a DocBin's texts are tokenised by a new pipeline
@given(
    st.lists(st.text(), max_size=3),
    st.dictionaries(st.text().map("x".__add__), st.text(), max_size=2),
)
def test_any_characters_and_fields_survive(folder, extension, texts, fields):
    written = [
        Document(f"n{i}", text, edus_from_starts(text, [len(text) // 2]), fields=fields)
        for i, text in enumerate(texts)
    ]
    write(written, folder / f"any.{extension}")
    found = list(read(folder / f"any.{extension}"))
    assert [(d.name, d.text, d.edus) for d in found] == [(d.name, d.text, d.edus) for d in written]
    assert all(document.fields.items() >= fields.items() for document in found)


@given(documents(word.filter(lambda w: "_!" not in w)))
def test_dis_is_read_back(folder, document):
    leaves = (
        f"( Nucleus (leaf {n}) (rel2par joint) (text _!{unit.replace('&', '&amp;')}_!) )"
        for n, unit in enumerate(units(document), start=1)
    )
    content = f"( Root (span 1 {len(document.edus)})\n{chr(10).join(leaves)}\n)"
    (folder / "a.dis").write_bytes(content.encode())
    assert units(read_one(folder / "a.dis")) == units(document)


@given(st.lists(word, min_size=1, max_size=6))
def test_constituency_trees_are_read_back(folder, words):
    tree = write_brackets(words, SyntaxTree.normalised(["NN"] * len(words), [(0, len(words), "S")]))
    (folder / "a.ptb").write_bytes(tree.encode())
    found = read_one(folder / "a.ptb")
    assert (found.text.split(), found.trees) == (words, [tree])


@given(documents())
def test_merge_and_html_hold_every_word_in_its_unit(folder, document):
    write(document, folder / "a.merge")
    rows = [
        line.split("\t") for line in (folder / "a.merge").read_text("utf-8").split("\n") if line
    ]
    expected = [(w, n) for n, unit in enumerate(units(document), start=1) for w in unit.split()]
    assert [(row[2], int(row[-1])) for row in rows] == expected
    page = render(document)
    harmless = replace(document, text=re.sub(r"\S", "x", document.text))
    assert re.findall("<[^>]*>", page) == re.findall("<[^>]*>", render(harmless))
    assert all(word in html.unescape(page) for word, _ in expected)
