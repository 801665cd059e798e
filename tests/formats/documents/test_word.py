"""The reader of Word files."""

import io
import random
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from helpers import read_one
from unique_words import UniqueWords

from spacy_edu import EduError, EduWarning
from spacy_edu.formats.documents import archive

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

    def write(body, namespace=TRANSITIONAL, prolog="", embedded=None, **parts):
        def links(targets):
            listed = (
                f'<Relationship Id="{k}" Type="x/{k}" Target="{t}"/>' for k, t in targets.items()
            )
            return f"<Relationships>{''.join(listed)}</Relationships>"

        with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as file:
            file.writestr("_rels/.rels", links({"officeDocument": "/word/document.xml"}))
            targets = {p: f"{p}.xml" for p in parts} | {name: name for name in embedded or ()}
            file.writestr("word/_rels/document.xml.rels", links(targets))
            for name, content in (embedded or {}).items():
                file.writestr(f"word/{name}", content)
            for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
                root = f'<w:{name} xmlns:w="{namespace}" xmlns:m="{MATH}">{xml}</w:{name}>'
                file.writestr(f"word/{name}.xml", prolog + root)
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
    file.add_page_break()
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
    monkeypatch.setattr(archive, "MOST_UNPACKED_BYTES", 10**6)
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


def style(name, content, kind="character"):
    return f'<w:style w:type="{kind}" w:styleId="{name}">{content}</w:style>'


def font(name):
    return f'<w:rFonts w:ascii="{name}"/>'


def field(instruction, result="", start=""):
    def mark(kind, content=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{content}</w:fldChar></w:r>'

    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return mark("begin", start) + code + (result and mark("separate") + result) + mark("end")


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


RAISED, LOWERED = (f'<w:vertAlign w:val="{side}script"/>' for side in ("super", "sub"))
STYLES = (
    style("Answer", "<w:rPr><w:vanish/></w:rPr>")
    + style("Derived", '<w:basedOn w:val="Answer"/>')
    + style("Key", "<w:rPr><w:vanish/></w:rPr>", "paragraph")
    + style("Greek", f"<w:rPr>{font('Symbol')}</w:rPr>")
    + style("Void", "<w:rPr><w:dstrike/></w:rPr>")
)
CHECKBOX = '<w:ffData><w:checkBox><w:default w:val="0"/>{}</w:checkBox></w:ffData>'
CHOICES = '<w:result w:val="1"/><w:listEntry w:val="north"/><w:listEntry w:val="south"/>'
HALF = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
EMOJI = '<w:Choice><w:other w:char="1F44E"/></w:Choice><w:Fallback><w:t>👎</w:t></w:Fallback>'


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("5 ") + run("m", font("Symbol")) + run("g"), "5 μg"),
        (run("5 ") + run("W\uf0b1\uf0a3", '<w:rStyle w:val="Greek"/>'), "5 Ω±≤"),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run(20), "−20"),
        (
            '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + run("ü", font("Wingdings")),
            "☑✓",
        ),
        (field('SYMBOL 176 \\f "Symbol"') + run("C"), "°C"),
        (f"<w:r><w:AlternateContent>{EMOJI}</w:AlternateContent></w:r>", "👎"),
        (run("is ") + run(90, "<w:strike/>") + run(" 60"), "is ~~90~~ 60"),
        (run("is ") + run(90, '<w:rStyle w:val="Void"/>'), "is ~~90~~"),
        (run("log") + run(2, LOWERED) + run(8), "log₂8"),
        (run(2) + run(1, RAISED) + run("/") + run(2, LOWERED), "2 1/2"),
        (run(10) + run(3, '<w:position w:val="8"/>'), "10³"),
        (run(2) + f"<m:oMath>{HALF}</m:oMath>", "2 1/2"),
        (field("EQ \\f(1,2)"), "1/2"),
        (field("FORMCHECKBOX", start=CHECKBOX.format("<w:checked/>")) + run("Hull"), "☒ Hull"),
        (field("FORMCHECKBOX", start=CHECKBOX.format("")) + run("Hull"), "☐ Hull"),
        (
            field("FORMDROPDOWN", start=f"<w:ffData><w:ddList>{CHOICES}</w:ddList></w:ffData>"),
            "south",
        ),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_no_value_changes(written, content, text):
    assert read_one(written(paragraph(content), styles=STYLES)).text == text


def item(depth):
    return paragraph(run("x"), f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>')


CLAUSE = '<w:pStyle w:val="Clause"/>'
FROM_FIVE = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="5"/></w:lvlOverride>'


@pytest.mark.parametrize(
    ("body", "second_level", "override", "numbers"),
    [
        ((item(0) + item(1)) * 2, "", "", "1. 1.1 2. 2.1"),
        ((item(0) + item(1)) * 2, '<w:lvlRestart w:val="0"/>', "", "1. 1.1 2. 2.2"),
        (item(1) + item(0), "", FROM_FIVE, "5.1 6."),
        (item(0) + paragraph(run("x"), CLAUSE), CLAUSE, "", "1. 1.1"),
    ],
    ids=["restart", "no restart", "overridden start", "level by style"],
)
def test_deeper_levels_count_as_in_word(written, body, second_level, override, numbers):
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/>{more}<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (text, more) in enumerate([("%1.", ""), ("%1.%2", second_level)])
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        f'<w:num w:numId="1"><w:abstractNumId w:val="0"/>{override}</w:num>'
    )
    styles = style("Clause", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>', "paragraph")
    text = read_one(written(body, numbering=numbering, styles=styles)).text
    assert text.split()[::2] == numbers.split()


def test_cells_stay_in_their_columns_under_a_row_span(written):
    top, below = (f'<w:tcPr><w:vMerge w:val="{v}"/></w:tcPr>' for v in ("restart", "continue"))
    north, monday, friday = (paragraph(run(text)) for text in ("North", "Monday", "Friday"))
    body = table([top + north, monday], [below + north, friday])
    assert read_one(written(body)).text == "North | Monday\n| Friday"


def word_file(text):
    file = docx.Document()
    file.add_paragraph(text)
    file.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Café <i hidden>no</i>open".encode("utf-16")),
        ("a.mht", b"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Caf&eacute; open"),
        ("a.rtf", rb"{\rtf1\ansi Caf\'e9 open}"),
        ("a.txt", "Café open"),
        ("b.docx", word_file("Café open")),
    ],
    ids=["html", "mht", "rtf", "txt", "docx"],
)
def test_an_embedded_file_is_read_in_its_place(written, name, content):
    body = f'{paragraph(run("A"))}<w:altChunk w:id="{name}"/>{paragraph(run("B"))}'
    assert read_one(written(body, embedded={name: content})).text == "A\n\nCafé open\n\nB"


def test_an_embedded_object_is_named_in_a_warning(written):
    body = paragraph(
        run("A") + '<w:r><w:object><w:OLEObject ProgID="Equation.3"/></w:object></w:r>'
    )
    with pytest.warns(EduWarning, match="Equation.3"):
        assert read_one(written(body)).text == "A"


def test_a_chart_is_read_as_a_table(written):
    def points(tag, text, code=""):
        return f'<{tag}><formatCode>{code}</formatCode><pt idx="0"><v>{text}</v></pt></{tag}>'

    series = points("tx", "Share") + points("cat", 45352, "d-mmm") + points("val", 0.25, "0%")
    body = paragraph('<w:r><w:drawing><chart id="bars"/></w:drawing></w:r>')
    assert read_one(written(body, bars=f"<ser>{series}</ser>")).text == "| Share\n2024-03-01 | 25%"


@pytest.mark.parametrize(("pages", "text"), [(1, "Invoice 7\n\nx"), (2, "x\n\nx")])
def test_a_header_is_kept_if_it_stands_on_just_one_page(written, pages, text):
    body = paragraph('<w:r><w:br w:type="page"/></w:r>').join([paragraph(run("x"))] * pages)
    body += '<w:sectPr><w:headerReference w:id="top"/><w:footerReference w:id="foot"/></w:sectPr>'
    top, foot = paragraph(run("Invoice 7")), paragraph(run("Page ") + field("PAGE", run(1)))
    assert read_one(written(body, top=top, foot=foot)).text == text


@pytest.mark.parametrize("seed", range(25))
def test_each_visible_word_is_read_once_and_no_hidden_word(written, seed):
    words, notes = UniqueWords(seed), []

    def note(depth):
        notes.append(
            f'<w:footnote w:id="{(number := words.hidden())}">{blocks(depth)}</w:footnote>'
        )
        return f'<w:r><w:footnoteReference w:id="{number}"/></w:r>'

    def box(depth):
        content = f"<w:drawing><w:txbxContent>{blocks(depth)}</w:txbxContent></w:drawing>"
        forms = f"<w:Choice>{content}</w:Choice><w:Fallback>{content}</w:Fallback>"
        return f"<w:r><w:AlternateContent>{forms}</w:AlternateContent></w:r>"

    def inside(content, *tags):
        tag = words.chance.choice(tags)
        return f"<w:{tag}>{content}</w:{tag}>"

    def inline(depth):
        return words.some(
            depth,
            [
                lambda: run(words.visible(), words.chance.choice(["", "<w:strike/>", RAISED])),
                lambda: run(words.visible(), '<w:rStyle w:val="Answer"/><w:vanish w:val="0"/>'),
                lambda: run(words.hidden(), '<w:rStyle w:val="Derived"/>'),
                lambda: run(words.hidden(), "<w:vanish/>"),
                lambda: run(words.hidden(), '<w:color w:val="FF0000"/><w:shd w:fill="FF0000"/>'),
                lambda: inside(run(words.hidden()), "del", "moveFrom"),
                lambda: field(f"REF {words.hidden()}", run(words.visible())),
                lambda: f"<m:oMath><m:r><m:t>{words.visible()}</m:t></m:r></m:oMath>",
                lambda: f"<w:r><w:ruby><w:rt>{run(words.visible())}</w:rt></w:ruby></w:r>",
                lambda: f'<w:r><w:pict><textpath string="{words.visible()}"/></w:pict></w:r>',
            ],
            [lambda d: inside(inline(d), "ins", "hyperlink", "smartTag", "sdt", "new"), note, box],
        )

    def blocks(depth):
        return words.some(
            depth,
            [
                lambda: paragraph(run(words.visible())),
                lambda: paragraph(run(words.hidden()), '<w:pStyle w:val="Key"/>'),
            ],
            [
                lambda d: paragraph(inline(d)),
                lambda d: paragraph(inline(d), "<w:rPr><w:del/></w:rPr>"),
                lambda d: inside(blocks(d), "sdt", "customXml", "new"),
                lambda d: table([blocks(d), blocks(d)], [blocks(d)]),
            ],
        )

    body = paragraph(run(words.visible()) + inline(2)) + blocks(3)
    comments = paragraph(run(words.hidden()))
    words.check(read_one(written(body, styles=STYLES, footnotes="".join(notes), comments=comments)))
