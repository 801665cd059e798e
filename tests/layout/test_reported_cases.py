"""Small texts of the kinds that users of other tools reported. The results are model-labelled."""

from functools import cache

import pytest
import srsly
from helpers import ROOT, assert_guarantees, edus, read_one

import spacy_edu

CASES = {case["kind"]: case for case in srsly.read_jsonl(ROOT / "tests" / "reported_cases.jsonl")}
ABOUT_EDUS = [
    pytest.param(kind, marks=[] if case["lang"] == "en" else [pytest.mark.slow])
    for kind, case in CASES.items()
    if "starts" in case
]


@cache
def pipeline_for(language):
    return spacy_edu.load(lang=language)


def chunks_of(kind):
    """Give the case's chunks, having checked that they fit the limit and lose no word."""
    case = CASES[kind]
    chunks = spacy_edu.split(case["text"], case["max_length"])
    assert all(len(chunk.text) <= case["max_length"] for chunk in chunks)
    assert "".join("".join(chunk.text for chunk in chunks).split()) == "".join(case["text"].split())
    return chunks


@pytest.mark.parametrize("kind", ABOUT_EDUS)
def test_edus_start_and_stay_whole_where_they_should(kind):
    case = CASES[kind]
    doc = pipeline_for(case["lang"])(case["text"])
    assert_guarantees(doc)
    starts = {edu.start_char for edu in doc._.edus}
    assert {case["text"].index(start) for start in case["starts"]} <= starts, edus(doc)
    for whole in case.get("whole", ()):
        assert any(whole in edu for edu in edus(doc)), edus(doc)


def test_a_tables_header_stays_with_its_first_row():
    chunks = chunks_of("table header cut from all its rows")
    (with_header,) = (chunk.text for chunk in chunks if "| Item" in chunk.text)
    assert "|---|\n| Tea | small | 2.10 |" in with_header


def test_a_display_formula_lies_in_one_chunk():
    chunks = chunks_of("displayed formula cut between chunks")
    assert [chunk.text.count("$$") for chunk in chunks if "$" in chunk.text] == [2]


def test_a_chunk_of_code_keeps_its_first_lines_indentation():
    kind = "first line of a chunk loses its indentation"
    chunks = chunks_of(kind)
    lines = [line for chunk in chunks for line in chunk.text.splitlines()]
    assert len(chunks) > 1 and lines == CASES[kind]["text"].splitlines()


def test_a_chinese_passage_in_english_is_cut_after_its_stops():
    chunks = chunks_of("Chinese or Japanese passage in the English pipeline passes the limit")
    assert all(chunk.text[-1] in ".。" and chunk.text[0] != "。" for chunk in chunks)


def test_an_mdx_id_is_no_part_of_the_title():
    (chunk,) = chunks_of("MDX heading id kept in the title")
    assert list(chunk.headings) == ["Boiling"]


def test_a_title_over_three_tildes_opens_a_chunk():
    chunks = chunks_of("reStructuredText title over three tildes is lost")
    assert [(chunk.text[:3], list(chunk.headings)) for chunk in chunks[1:]] == [
        ("API", ["Guide", "API"]),
        ("FAQ", ["Guide", "FAQ"]),
    ]


def test_nuclei_under_a_group_typed_span_keep_their_tree(tmp_path):
    case = CASES["rs3 whose nuclei hang under a group typed span loses its tree"]
    (tmp_path / "a.rs3").write_text(case["text"], "utf-8")
    _, *children = read_one(tmp_path / "a.rs3").rst_tree.nodes
    assert [(node.nuclearity, node.relation) for node in children] == [("nucleus", "joint")] * 2
