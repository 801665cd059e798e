"""A text's structure comes from the caller, the Doc or a guess, once, and every stage reads it."""

import pickle
from dataclasses import replace

import pytest
import spacy
from helpers import SAMPLE, build, read_one, units
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

import spacy_edu
from spacy_edu import BlockStart, Document, EduError
from spacy_edu.data.kinds import KINDS
from spacy_edu.layout import structure
from spacy_edu.rst import stage
from spacy_edu.spacy_doc.conversion import to_doc

# Nothing in these texts shows their kind, and the last one looks like Markdown.
PARTS = [
    ("title", "heading", "we sail at noon."),
    ("section_header", "heading", "what to bring."),
    ("list_item", "item", "Bring a coat if it rains."),
    ("code", "code", "Stop if it fails.\n\nTry again because it may pass."),
    ("table", "table", "Ferry\tIt left because it could"),
    ("text", "paragraph", "# 1 is the cabin that we like."),
]
TEXT = "\n\n".join(text for *_, text in PARTS)
BLOCKS = [
    BlockStart(TEXT.index(text), kind, level=1 if label == "title" else 2)
    for label, kind, text in PARTS
]
EXPECTED_KINDS = ["heading", "heading", "item", "item", "code", "table", "paragraph", "paragraph"]
MARKDOWN = "# Plans\n\nWe **left** because it rained.\n\n    x = f(1)\n\n- a coat"


@pytest.fixture(scope="module")
def fast():
    return spacy_edu.load("fast")


@pytest.fixture
def parsed_units(monkeypatch):
    """What the discourse parser was last given to read."""
    seen, units_of = [], stage.units_of
    monkeypatch.setattr(stage, "units_of", lambda d: seen.append(units_of(d)) or seen[-1])
    return lambda: [(" ".join(unit.words), unit.kind) for unit in seen[-1]]


def with_parser(segmenters_layout=None, **config):
    nlp = spacy_edu.load("fast", layout=segmenters_layout)
    nlp.add_pipe("rst_parser", config=config)
    return nlp


def kinds(document):
    return [record["block"] for record in document.edu_records()]


def as_spacy_layout_makes_it(nlp):
    """A span for each item, and a token of two line feeds between them."""
    words, spaces, edges = [], [], []
    for label, _, text in PARTS:
        tokens = nlp.make_doc(text)
        edges.append((len(words), len(words) + len(tokens), label))
        words += [*(token.text for token in tokens), "\n\n"]
        spaces += [*(bool(token.whitespace_) for token in tokens), False]
    doc = Doc(nlp.vocab, words, spaces)
    doc.spans["layout"] = [Span(doc, *edge) for edge in edges]
    return doc


def test_given_blocks_are_used_and_come_back_with_their_headings(fast):
    (document,) = spacy_edu.segment(fast, Document("", TEXT, blocks=BLOCKS))
    assert kinds(document) == EXPECTED_KINDS
    assert [block[:2] for block in document.blocks] == [block[:2] for block in BLOCKS]
    assert document.blocks[-1].headings == ("we sail at noon.", "what to bring.")
    for again in spacy_edu.segment(fast, [document, pickle.loads(pickle.dumps(document))]):
        assert (units(again), again.blocks) == (units(document), document.blocks)


def test_given_blocks_go_through_a_docbin_and_the_command_line(fast, cli):
    spacy_edu.write(spacy_edu.segment(fast, Document("a", TEXT, blocks=BLOCKS)), "a.spacy")
    assert cli("segment", "a.spacy", "--model", "fast", "-o", "b.spacy")[0] == 0
    assert kinds(read_one("b.spacy")) == EXPECTED_KINDS


def test_a_doc_from_spacy_layout_gives_its_blocks(fast):
    doc = fast(as_spacy_layout_makes_it(fast))
    assert doc.spans["edu"].attrs["blocks"] == EXPECTED_KINDS
    assert doc._.edus[-1]._.headings == ["we sail at noon.", "what to bring."]


def test_a_span_group_called_layout_with_other_labels_is_no_structure(fast):
    doc = fast.make_doc(MARKDOWN)
    doc.spans["layout"] = [Span(doc, 0, 2, "left column")]
    assert fast(doc).spans["edu"].attrs["blocks"][0] == "heading"


def test_a_named_layout_overrules_given_blocks():
    prose = spacy_edu.load("fast", layout="prose")
    (document,) = spacy_edu.segment(prose, Document("", TEXT, blocks=BLOCKS))
    assert set(kinds(document)) == {"paragraph"}
    assert set(prose(as_spacy_layout_makes_it(prose)).spans["edu"].attrs["blocks"]) == {"paragraph"}


def test_an_earlier_guess_is_not_taken_for_given(fast):
    prose = spacy_edu.load("fast", layout="prose")
    assert fast(prose(MARKDOWN)).spans["edu"].attrs["blocks"][0] == "heading"
    (document,) = spacy_edu.segment(fast, spacy_edu.segment(prose, MARKDOWN))
    assert kinds(document)[0] == "heading"
    changed = replace(
        document, text="It is no heading.", edus=None, tokens=None, sentence_starts=None
    )
    assert kinds(next(spacy_edu.segment(fast, changed))) == ["paragraph"]


def test_blocks_that_were_copied_to_a_part_of_a_doc_are_not_used(fast):
    doc = to_doc(Document("", TEXT, blocks=BLOCKS))
    part = fast(doc[-6:].as_doc(copy_user_data=True))
    assert set(part.spans["edu"].attrs["blocks"]) == {"paragraph"}


def test_the_structure_is_guessed_once_for_edus_trees_and_chunks(monkeypatch, cli, tmp_path):
    calls, guess = [], structure.LAYOUTS["auto"]
    nlp = with_parser()
    monkeypatch.setitem(structure.LAYOUTS, "auto", lambda text: calls.append(text) or guess(text))
    doc = nlp(MARKDOWN)
    assert doc._.rst_tree and spacy_edu.chunks(doc, 30) and calls == [MARKDOWN]
    (tmp_path / "a.md").write_text(MARKDOWN)
    assert cli("parse", "a.md", "--model", "fast")[0] == 0 and calls == [MARKDOWN] * 2


def test_the_parser_reads_the_segmenters_blocks_unless_it_names_a_layout(parsed_units):
    with_parser()(MARKDOWN)
    as_markdown = parsed_units()
    assert as_markdown[:2] == [("Plans", 1), ("We left", 0)]
    with_parser("prose")(MARKDOWN)
    assert parsed_units()[0] == ("# Plans", 0) and {kind for _, kind in parsed_units()} == {0}
    with_parser("prose", layout="markdown")(MARKDOWN)
    assert parsed_units()[0] == as_markdown[0]


def test_the_parser_finds_the_structure_on_a_stored_doc(parsed_units):
    nlp = with_parser("lines")
    doc = nlp("First line\nsecond **line**")
    direct = parsed_units()
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    nlp.get_pipe("rst_parser")(stored)
    assert parsed_units() == direct and "*" in direct[-1][0]


def test_nbest_reads_given_blocks(fast):
    doc = fast(as_spacy_layout_makes_it(fast))
    code = doc._.edus[EXPECTED_KINDS.index("code")]
    ((edus, probability),) = fast.get_pipe("edu_segmenter").nbest(code, 3)
    assert ([edu.text for edu in edus], probability) == ([code.text], 1.0)


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ([(0, "title")], r"kind of blocks\[0\] must be"),
        ([(5, "item"), (2, "item")], r"blocks\[1\] starts at 2"),
        ([(99, "item")], "text's length, 9"),
        ([7], r"blocks\[0\] is 7"),
    ],
)
def test_a_wrong_block_is_named(fast, blocks, message):
    with pytest.raises(EduError, match=message):
        next(spacy_edu.segment(fast, Document("", "Some text", blocks=blocks)))


@given(
    text=st.text("ab .|\t\n-*`#", max_size=40),
    places=st.lists(st.tuples(st.floats(0, 1), st.sampled_from(KINDS)), max_size=5),
)
def test_any_blocks_lose_no_text(fast, text, places):
    blocks = sorted((int(share * len(text)), kind) for share, kind in places)
    (document,) = spacy_edu.segment(fast, Document("", text, blocks=blocks))
    assert "".join("".join(units(document)).split()) == "".join(text.split())
    assert {block.start for block in document.blocks} <= {edu.start for edu in document.edus}


def test_merged_docs_keep_their_edus_and_get_the_rest_back_from_a_rerun(fast):
    docs = [fast("# One\n\nWe left because it rained.\n\n"), fast("# Two\n\nIt hailed.")]
    merged = Doc.from_docs(docs)
    texts = [edu.text for doc in docs for edu in doc._.edus]
    assert [edu.text for edu in merged._.edus] == texts and merged._.edus[-1]._.headings == []
    assert [edu.text for edu in fast(merged)._.edus] == texts
    assert merged._.edus[-1]._.headings == ["Two"]


@pytest.mark.parametrize("factory", ["edu_segmenter", "rst_parser"])
def test_a_function_called_from_config_hides_no_bad_model(factory):
    def from_config():
        spacy.blank("en").add_pipe(factory, config={"model": "absent"})

    with pytest.raises(EduError, match="absent"):
        from_config()


def test_a_bad_model_fails_when_it_replaces_a_loaded_one(tmp_path):
    build(model="fast").to_disk(tmp_path)
    with pytest.raises(EduError, match="absent"):
        spacy.load(tmp_path).replace_pipe(
            "edu_segmenter", "edu_segmenter", config={"model": "absent"}
        )


def test_any_document_becomes_a_doc(tmp_path):
    document = read_one(SAMPLE / "rst" / "lisp_nary" / "*ferry.dis")
    spacy_edu.write(document, tmp_path / "a.spacy")
    for doc in map(to_doc, [document, read_one(tmp_path / "a.spacy")]):
        assert (doc.text, [edu.text for edu in doc._.edus]) == (document.text, units(document))
        assert doc._.rst_tree.span.text == document.text and doc[0].is_alpha
    plain = to_doc(Document("", "Es regnet.", language="de"))
    assert (plain.lang_, len(plain), plain._.edus, plain._.rst_tree) == ("de", 3, [], None)
    with pytest.raises(EduError, match="one Document"):
        to_doc(spacy_edu.read(tmp_path / "a.spacy"))
