"""The diagram of a discourse tree."""

import io
import re
from xml.etree import ElementTree

import pytest
from helpers import SAMPLE
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import Document, Edu, EduError
from spacy_edu.data.discourse import NUCLEUS, SATELLITE, SPAN, TreeBuilder
from spacy_edu.formats.pictures import svg
from spacy_edu.formats.pictures.wrapping import width_of, wrapped
from spacy_edu.formats.sink import Sink

TEXTS = ["If it rains,", "we stay,", "read", "and cook."]


def document_with(texts, tree=None, name=""):
    edus = []
    for text in texts:
        start = edus[-1].end + 1 if edus else 0
        edus.append(Edu(start, start + len(text)))
    return Document(name, " ".join(texts), edus, rst_tree=tree)


def conditional_list(relation="condition"):
    """Give a tree in which the first EDU is a satellite of a list of three."""
    builder = TreeBuilder(4)
    items = builder.join((edu, NUCLEUS, "list") for edu in (1, 2, 3))
    return builder.tree([builder.join([(0, SATELLITE, relation), (items, NUCLEUS, SPAN)])])


def drawn(document):
    file = io.BytesIO()
    svg.write([document], Sink(file))
    return ElementTree.fromstring(file.getvalue())


def parts(diagram, kind):
    return [element for element in diagram.iter() if kind in element.get("class", "").split()]


def lines_of(element):
    return [line.text for line in element.iterfind(".//{*}text")]


def numbers(path):
    return [float(number) for number in re.findall(r"-?[\d.]+", path.get("d"))]


def middles(diagram):
    return [float(edu[0].get("x")) for edu in parts(diagram, "edu")]


def test_spans_are_lines_with_a_nucleus_upright_an_arc_and_a_fan():
    diagram = drawn(document_with(TEXTS, conditional_list()))
    assert [" ".join(lines_of(edu)) for edu in parts(diagram, "edu")] == TEXTS
    assert [lines_of(label) for label in parts(diagram, "relation")] == [["condition"], ["list"]]
    assert {"1–4", "2–4", "1", "4"} <= set(lines_of(diagram))
    (upright,), (arc,), columns = parts(diagram, "nucleus"), parts(diagram, "arc"), middles(diagram)
    assert columns == sorted(columns) and len(parts(diagram, "span")) == 6
    assert numbers(upright)[0] == columns[2] and numbers(arc)[0] == columns[0]
    assert numbers(arc)[-2] == pytest.approx(columns[2], abs=10)
    assert [numbers(line)[2] for line in parts(diagram, "fan")] == columns[1:]


def test_only_a_doubtful_node_is_dotted():
    for score, count in ((0.3, 1), (0.7, 0), (None, 0)):
        diagram = drawn(document_with(TEXTS, conditional_list().with_scores({(0, 1): score})))
        assert len(parts(diagram, "doubtful")) == count
        assert len(diagram.findall("*[@stroke-dasharray]")) == count


def test_a_right_to_left_text_starts_on_the_right():
    diagram = drawn(document_with(["אם ירד גשם,", "נישאר,", "נקרא", "ונבשל."], conditional_list()))
    assert middles(diagram) == sorted(middles(diagram), reverse=True)
    assert {edu.get("direction") for edu in parts(diagram, "edu")} == {"rtl"}


def test_chinese_wraps_without_spaces_and_no_line_starts_with_a_comma():
    text = "因为下雨，我们留在家里，读书，做饭。" * 3
    lines = list(wrapped(text, 60, 13))
    assert "".join(lines) == text and all(
        len(line) <= 4 and line[0] not in "，。" for line in lines
    )


def test_the_samples_and_documents_with_no_tree_are_drawn():
    plain = [document_with(TEXTS), document_with(["One."]), document_with([])]
    for document in [*spacy_edu.read(SAMPLE / "rst"), *plain]:
        shown = ["".join(lines_of(edu)).replace(" ", "") for edu in parts(drawn(document), "edu")]
        assert shown == [document.one_line(edu).replace(" ", "") for edu in document.edus]


ANY_TEXT = st.text(st.characters(exclude_categories=()), min_size=1, max_size=60)


@given(st.lists(ANY_TEXT, min_size=4, max_size=4), ANY_TEXT.filter(str.strip), ANY_TEXT)
def test_any_text_gives_valid_xml_and_stays_in_its_column(texts, relation, name):
    diagram = drawn(document_with(texts, conditional_list(relation), name))
    tags = {element.tag.partition("}")[2] for element in diagram.iter()}
    assert tags <= {"svg", "title", "rect", "path", "g", "text"}
    leaves = [parts(diagram, "span")[index] for index in (1, 3, 4, 5)]
    for edu, (left, _, right) in zip(parts(diagram, "edu"), map(numbers, leaves), strict=True):
        lines = [line.replace("\ufffd", "") for line in lines_of(edu)]
        assert all(width_of(line, 13) <= right - left + 0.2 for line in lines)


def test_a_very_long_unit_is_cut_with_an_ellipsis():
    (edu,) = parts(drawn(document_with(["word " * 50_000])), "edu")
    assert len(lines_of(edu)) == 40 and lines_of(edu)[-1].endswith("…")


def test_too_many_units_are_refused_with_advice():
    assert len(parts(drawn(document_with(["Go."] * 60)), "edu")) == 60
    with pytest.raises(EduError, match=r"long.txt has 61 units.* 60\..*--to html"):
        drawn(document_with(["Go."] * 61, name="long.txt"))
