"""The reader of Word files."""

import random
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from helpers import read_one

from spacy_edu import EduError
from spacy_edu.formats.documents.word import package

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


@pytest.fixture
def written(tmp_path):
    """Give a function that writes a Word file from the XML of its body and its other parts."""

    def write(body, namespace=TRANSITIONAL, prolog="", **parts):
        def links(targets):
            listed = (f'<Relationship Type="x/{k}" Target="{t}"/>' for k, t in targets.items())
            return f"<Relationships>{''.join(listed)}</Relationships>"

        with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("_rels/.rels", links({"officeDocument": "/word/document.xml"}))
            archive.writestr("word/_rels/document.xml.rels", links({p: f"{p}.xml" for p in parts}))
            for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
                root = f'<w:{name} xmlns:w="{namespace}" xmlns:m="{MATH}">{xml}</w:{name}>'
                archive.writestr(f"word/{name}.xml", prolog + root)
        return tmp_path / "a.docx"

    return write


def test_styles_give_the_blocks_and_headers_and_comments_are_left_out(tmp_path):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Draft"
    file.styles.add_style("Kapitel", WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Heading 1"]
    file.styles.add_style("Source Code", WD_STYLE_TYPE.PARAGRAPH)
    for text, style in [
        *[("Plans", "Title"), ("Free", "Kapitel"), ("No refunds.", "Normal"), ("", "Normal")],
        *[("Sign up", "List Number"), ("Pay", "List Number"), ("Fine.", "Quote")],
        *[("if a:", "Source Code"), ("    b()", "Source Code"), ("Tea", "List Bullet")],
    ]:
        last = file.add_paragraph(text, style)
    file.add_comment(last.runs, "Check this")
    table = file.add_table(2, 3)
    for cell, text in zip(table._cells, ["Plan", "Price", "Tax", "Pro", "", "1"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(1, 1))
    file.save(tmp_path / "a.docx")
    document = read_one(tmp_path / "a.docx")
    assert document.text == (
        "Plans\n\nFree\n\nNo refunds.\n\n1. Sign up\n2. Pay\n\nFine.\n\nif a:\n    b()\n\n- Tea\n\n"
        "Plan | Price | Tax\nPro | | 1"
    )
    assert [block.kind for block in document.blocks] == (
        "heading heading paragraph item item quote code item table table".split()
    )
    assert document.blocks[-1].headings == ("Plans", "Free")


@pytest.mark.parametrize("namespace", [TRANSITIONAL, STRICT])
def test_tracked_changes_are_accepted(written, namespace):
    body = paragraph(
        f"{run('It is ')}<w:del>{run('not ')}</w:del><w:ins>{run('very ')}</w:ins>"
        f"<w:moveFrom>{run('now ')}</w:moveFrom>{run('hidden ', '<w:vanish/>')}",
        "<w:rPr><w:del/></w:rPr>",
    ) + paragraph(
        f"<w:r><w:instrText>HYPERLINK</w:instrText></w:r><w:hyperlink>{run('cold')}</w:hyperlink>"
        f"<w:sdt><w:sdtContent><w:moveTo>{run(' now.')}</w:moveTo></w:sdtContent></w:sdt>"
    )
    assert read_one(written(body, namespace)).text == "It is very cold now."


def test_numbers_are_counted_as_word_shows_them(written):
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (style, text) in enumerate([("upperRoman", "%1."), ("lowerLetter", "%1(%2)")])
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{number}"><w:abstractNumId w:val="0"/>{override}</w:num>'
        for number, override in [(1, ""), (2, restart)]
    )
    body = "".join(
        paragraph(run("x"), f'<w:numPr><w:ilvl w:val="{d}"/><w:numId w:val="{n}"/></w:numPr>')
        for n, d in [(1, 0), (1, 1), (1, 1), (0, 0), (1, 0), (1, 1), (2, 0), (2, 0)]
    )
    assert read_one(written(body, numbering=numbering)).text == (
        "I. x\n  I(a) x\n  I(b) x\n\nx\n\nII. x\n  II(a) x\nIX. x\nX. x"
    )


def test_footnotes_and_text_boxes_follow_their_paragraph_once(written):
    box = f"<w:txbxContent>{paragraph(run('Box'))}</w:txbxContent>"
    body = paragraph(
        f'{run("It rained.")}<w:r><w:footnoteReference w:id="7"/></w:r>'
        f"<w:r><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:r>"
    ) + paragraph(run("Next"))
    notes = f'<w:footnote w:id="7">{paragraph(run("A little."))}</w:footnote>'
    assert read_one(written(body, footnotes=notes)).text == (
        "It rained.[1]\n\n[1] A little.\n\nBox\n\nNext"
    )


def test_formulas_and_superscripts_keep_their_meaning(written):
    def part(tag, text):
        return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"

    square = f"<m:sSup>{part('e', 'x')}{part('sup', 2)}</m:sSup>"
    formula = f"<m:f>{part('num', 'a+b')}<m:den>{square}</m:den></m:f>"
    raised = '<w:vertAlign w:val="superscript"/>'
    body = paragraph(f"<m:oMath>{formula}</m:oMath>{run(' is 10')}{run(1, raised)}{run(2, raised)}")
    assert read_one(written(body)).text == "(a+b)/(x^2) is 10¹²"


def test_entities_are_not_expanded(written, tmp_path):
    (tmp_path / "private").write_text("Private")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert read_one(written(paragraph(run("Text &e;")), prolog=prolog)).text == "Text"


def test_a_file_past_a_limit_is_refused(written, monkeypatch):
    with pytest.raises(EduError, match="nested over 256 deep"):
        read_one(written("<w:sdt>" * 300 + "</w:sdt>" * 300))
    monkeypatch.setattr(package, "MOST_UNPACKED_BYTES", 10**6)
    with pytest.raises(EduError, match="unpacks to over 1 MB"):
        read_one(written(" " * 10**6))


def test_a_damaged_file_is_read_whole_or_refused(written):
    path = written(paragraph(run("It rained.")))
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(300):
        at = chance.randrange(len(whole))
        path.write_bytes(whole[:at] + chance.randbytes(2) + whole[at + 2 :] * chance.randrange(2))
        try:
            assert read_one(path).text == "It rained."
        except EduError:
            refused += 1
    assert refused > 100
