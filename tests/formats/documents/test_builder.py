"""The builder, which writes a reader's blocks out as text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu
from spacy_edu.data.kinds import HEADING, KINDS, TABLE
from spacy_edu.formats.documents.blocks import (
    ASIDE_END,
    ASIDE_START,
    INLINE_CODE,
    LOWERED,
    NOTE_MARK,
    PLAIN,
    RAISED,
    FileBlock,
    Run,
)
from spacy_edu.formats.documents.builder import LINE_BREAK, build_document

RUNS = st.lists(
    st.just(LINE_BREAK)
    | st.builds(
        Run,
        st.text("ab1.| \n\t\xa0\xad\0", max_size=6),
        st.sampled_from([PLAIN, INLINE_CODE, NOTE_MARK]),
        st.integers(1, 3),
    ),
    max_size=4,
)
BLOCKS = st.builds(
    FileBlock,
    st.sampled_from(KINDS[:6]),
    RUNS,
    st.integers(0, 3),
    st.sampled_from(["", "-", "1."]),
    st.lists(st.lists(RUNS, max_size=3), max_size=3),
)


@given(st.lists(BLOCKS, max_size=5))
def test_the_builder_keeps_every_letter_with_its_page(blocks):
    document = build_document("a", blocks)
    cells = ([c for row in b.rows for c in row] if b.kind == TABLE else [b.runs] for b in blocks)
    runs = [run for block_cells in cells for cell in block_cells for run in cell]
    found = [(c, document.origin_at(i)["page"]) for i, c in enumerate(document.text) if c in "ab"]
    assert found == [(c, run.page) for run in runs for c in run.text if c in "ab"]
    assert document.text == document.text.rstrip()
    assert all(not document.text[block.start].isspace() for block in document.blocks)


def up(text):
    return Run(text, RAISED)


def down(text):
    return Run(text, LOWERED)


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["10", up("−"), up("3"), " m"], "10⁻³ m"),
        (
            ["1", up("st"), ", 2", up("n"), ", e", up("ix"), ", e", up("x+1")],
            "1st, 2^n, e^ix, e^(x+1)",
        ),
        (["2", up("n"), "3 and Acme", up("®")], "2^(n)3 and Acme®"),
        (["log", down("2"), "8, H", down("2"), "O"], "log₂8, H₂O"),
        (["V", down("max "), "log", down("b"), "x, a", down("n+1")], "V_max log_(b)x, a_(n+1)"),
        (["x", down("i"), up("2")], "x_i²"),
        (["2", up("1"), "/", down("2"), " or ", up("3"), "⁄", down("4 "), "h"], "2 1/2 or 3/4 h"),
        (["is", Run(" 9", is_struck=True), Run("0 ", is_struck=True), "60"], "is ~~90~~ 60"),
        ([Run("10", is_struck=True), Run("3", RAISED, is_struck=True)], "~~10³~~"),
        (["a", Run(" ", is_struck=True), up(" "), "b"], "a b"),
    ],
)
def test_raised_lowered_and_struck_text_keeps_its_meaning(runs, text):
    runs = [Run(run) if isinstance(run, str) else run for run in runs]
    assert build_document("a", [FileBlock(runs=runs)]).text == text


def table(rows, **options):
    return FileBlock(TABLE, rows=[[[Run(cell)] for cell in row] for row in rows], **options)


def test_a_bar_in_a_cell_does_not_end_the_cell():
    assert build_document("a", [table([["a|b", "c"]])]).text == r"a\|b | c"


@pytest.mark.parametrize(
    ("first", "is_marked", "is_repeated"),
    [
        (["Quay", "2024"], True, True),
        (["Quay", "Fare"], False, True),
        (["Quay", "7.50"], False, False),
    ],
)
def test_only_a_header_is_repeated_before_later_chunks(first, is_marked, is_repeated):
    rows = [first, *([f"Pier {n}", f"{n}.50"] for n in range(12))]
    document = build_document("a", [table(rows, has_header=is_marked)])
    last = spacy_edu.split(document, 60, context=True, model="fast")[-1]
    assert ("Quay" in last.text_with_context) == is_repeated


def test_a_heading_in_a_side_box_ends_with_the_box():
    def heading(title):
        return FileBlock(HEADING, [Run(title)], 2)

    text = FileBlock(runs=[Run("Text")])
    blocks = [heading("Boats"), ASIDE_START, heading("Pets"), text, ASIDE_END, text]
    titles = [block.headings for block in build_document("a", blocks).blocks]
    assert titles == [("Boats",), ("Pets",), ("Pets",), ("Boats",)]
