"""rs3 as rstWeb, RSTTool and other parsers write it."""

import io
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import read_one, units
from rst2dep import make_rsd

import spacy_edu
from spacy_edu import Document, EduWarning
from spacy_edu.data.document import edus_from_starts
from spacy_edu.formats.corpora.rs3 import declared_encoding
from spacy_edu.formats.source import Source
from spacy_edu.models.resolve import load_parser
from spacy_edu.models.rst_model import PARSER_WEIGHTS, parser_files
from spacy_edu.rst.dependencies import links_of
from spacy_edu.storage.folders import write_folder

HEADER = """<header><relations><rel name="cause" type="rst"/><rel name="joint" type="multinuc"/>
<rel name="contrast" type="rst"/><rel name="contrast" type="multinuc"/>
<rel name="title" schema="Paper"/><rel name="section" schema="Paper"/></relations></header>"""
POLISH = "Wyszliśmy, bo padał śnieg."


def group_file(folder, group_type, relations, header=HEADER):
    """Write a file with one group, whose children are segments with these relations."""
    segments = "".join(
        f'<segment id="{number}" parent="9" relname="{relation}">unit {number}</segment>'
        for number, relation in enumerate(relations.split(), start=1)
    )
    body = f'<body>{segments}<group id="9" type="{group_type}"/></body>'
    (folder / "a.rs3").write_text(f"<rst>{header}{body}</rst>")
    return folder / "a.rs3"


def edu_roles(document):
    leaves = (node for node in document.rst_tree.nodes if node.end - node.start == 1)
    return " ".join(f"{node.nuclearity[0]}:{node.relation}" for node in leaves)


@pytest.mark.parametrize(
    ("group_type", "expected"),
    [
        ("multinuc", "s:contrast n:joint n:joint"),
        ("multinuc", "n:joint n:joint s:contrast"),
        ("multinuc", "n:contrast n:contrast s:cause"),
        ("multinuc", "n:contrast n:joint"),
        ("multinuc", "s:undeclared n:joint n:joint"),
        ("multinuc", "n:span s:contrast"),
        ("multinuc", "s:Cause n:Joint n:Joint"),
        ("span", "n:joint n:joint"),
        ("span", "s:contrast n:joint n:joint"),
        ("span", "n:contrast n:contrast s:cause"),
        ("span", "n:span s:contrast s:contrast"),
        ("schema", "n:title n:section n:section"),
        ("schema", "n:span n:span"),
        ("constit", "n:title n:section s:cause"),
    ],
)
def test_nuclei_are_told_from_satellites(tmp_path, group_type, expected):
    relations = expected.replace("n:", "").replace("s:", "")
    document = read_one(group_file(tmp_path, group_type, relations))
    assert edu_roles(document) == expected
    for name in ("rs3", "dis", "rsd"):
        spacy_edu.write(document, tmp_path / f"copy.{name}")
        assert edu_roles(read_one(tmp_path / f"copy.{name}")) == expected


def test_a_name_with_both_types_is_read_as_rst2dep_reads_it(tmp_path):
    path = group_file(tmp_path, "multinuc", "contrast joint joint")
    rows = [line.split("\t") for line in make_rsd(str(path)).splitlines() if line]
    assert [(row[6], row[7]) for row in rows] == [
        ("2", "contrast_r"),
        ("0", "ROOT"),
        ("2", "joint_m"),
    ]
    assert [link.head for link in links_of(read_one(path).rst_tree)] == [1, None, 1]


def test_parent_0_is_no_parent(tmp_path):
    path = group_file(tmp_path, "multinuc", "joint joint")
    path.write_text(path.read_text().replace('id="9"', 'id="9" parent="0" relname="span"'))
    assert edu_roles(read_one(path)) == "n:joint n:joint"


def test_a_role_that_rs3_cannot_express_gets_a_warning(tmp_path):
    header = HEADER.replace('<rel name="contrast" type="rst"/>', "")
    document = read_one(group_file(tmp_path, "multinuc", "contrast joint joint", header))
    assert edu_roles(document) == "n:contrast n:joint n:joint"
    (tmp_path / "both.rs3").write_text(f"<rst>{HEADER}</rst>")
    with pytest.warns(EduWarning, match="units 1 to 1 are a nucleus with the relation 'contrast'"):
        spacy_edu.write(document, tmp_path / "copy.rs3", relations=tmp_path / "both.rs3")


def test_a_parsers_rs3_declares_all_its_relations(cli):
    shipped = load_parser("default")
    labels = [(nuclearity, f"my-{relation}") for nuclearity, relation in shipped.labels]
    weights = shipped.stored.files[PARSER_WEIGHTS]
    write_folder(Path("parser"), parser_files(shipped.stored, labels, weights, "en"))
    Path("a.txt").write_text("We left because it rained.")
    assert cli("parse", "a.txt", "--rst-model", "parser", "--output", "a.rs3")[0] == 0
    header = {(rel.get("name"), rel.get("type")) for rel in ElementTree.parse("a.rs3").iter("rel")}
    assert header == {(name, "multinuc" if roles == "NN" else "rst") for roles, name in labels}


def encoded(text, encoding, declaration=None, element=None):
    opening = f'<?xml version="1.0" encoding="{declaration}"?>' if declaration else ""
    header = f'<header><encoding name="{element}" /></header>' if element else ""
    body = f'<body><segment id="1">{text}</segment></body>'
    return f"{opening}<rst>{header}{body}</rst>".encode(encoding)


def declared(data):
    return declared_encoding(Source(io.BytesIO(data), "a", "a.rs3"))


@pytest.mark.parametrize(
    ("text", "encoding", "names"),
    [
        (POLISH, "iso-8859-2", {"declaration": "ISO-8859-2"}),
        (POLISH, "iso-8859-2", {"element": "iso8859-2"}),
        (POLISH, "mac_latin2", {"element": "macCentEuro"}),
        (POLISH, "cp1250", {"declaration": "UTF-8", "element": "cp1250"}),
        (POLISH, "utf-8", {"declaration": "ISO-8859-2", "element": "utf-8"}),
        ("Шёл снег.", "mac_cyrillic", {"element": "macCyrillic"}),
        ("雪が降った。", "shift_jis", {"element": "shiftjis"}),
        ("下雪了。", "gb2312", {"element": "euc-cn"}),
    ],
)
def test_a_file_is_read_in_its_declared_encoding(tmp_path, text, encoding, names):
    (tmp_path / "a.rs3").write_bytes(encoded(text, encoding, **names))
    assert read_one(tmp_path / "a.rs3").text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_as_unicode_is_read_as_that(tmp_path, encoding):
    (tmp_path / "a.rs3").write_bytes(encoded(POLISH, encoding, "ISO-8859-2", "iso8859-2"))
    assert read_one(tmp_path / "a.rs3").text == POLISH


@pytest.mark.parametrize(
    "data",
    [
        encoded(POLISH, "utf-8"),
        encoded(POLISH, "utf-8", declaration="ISO-8859-2"),
        encoded(POLISH, "utf-8", element="cp1250"),
        encoded(POLISH, "cp1250", declaration="UTF-8"),
        encoded("“Café”", "cp1252", declaration="ISO-8859-1"),
        encoded("Snow.", "utf-8", declaration="UTF-16"),
        encoded("Snow.", "utf-8", declaration="unicode_escape"),
        encoded("Snow.", "utf-8", declaration="base64"),
        encoded("Snow.", "utf-8", element="Nonesuch"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*is read as Windows")
def test_an_unknown_or_contradicted_encoding_is_ignored(tmp_path, data):
    (tmp_path / "a.rs3").write_bytes(data)
    assert next(spacy_edu.read(tmp_path / "a.rs3")).text in (POLISH, "“Café”", "Snow.")


def test_our_rs3_names_its_encoding_for_rsttool(tmp_path):
    spacy_edu.write(Document("a", "Café", edus_from_starts("Café", [])), tmp_path / "a.rs3")
    assert ElementTree.parse(tmp_path / "a.rs3").find("header/encoding").get("name") == "utf-8"


@pytest.mark.parametrize(
    ("written", "declaration", "expected"),
    [
        ("p &amp;lt; 0.05 &amp; n &amp;gt; 9", None, "p < 0.05 & n > 9"),
        ("&amp;lt; means &lt;", None, "&lt; means <"),
        ("type &amp;lt;", "UTF-8", "type &lt;"),
        ("<![CDATA[&amp;lt;]]>", None, "&amp;lt;"),
    ],
)
def test_only_rsttools_double_escapes_are_undone(tmp_path, written, declaration, expected):
    (tmp_path / "a.rs3").write_bytes(encoded(written, "utf-8", declaration))
    document = read_one(tmp_path / "a.rs3")
    assert units(document) == [expected]
    spacy_edu.write(document, tmp_path / "copy.rs3")
    assert units(read_one(tmp_path / "copy.rs3")) == [expected]
