"""The readers of PowerPoint, Excel, OpenDocument, RTF and EPUB files."""

import io
import json
import sys
import zipfile
from datetime import date

import openpyxl
import pptx
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from unique_words import UniqueWords

from spacy_edu import EduError, EduWarning
from spacy_edu.cli.main import main
from spacy_edu.formats.documents import archive

PLACE = (0, 0, 9999, 9999)
SEEDS = range(10)


def saved(file):
    file.save(data := io.BytesIO())
    return data.getvalue()


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return data.getvalue()


def rtf(body):
    return r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Times;}{\f1\fcharset2 Symbol;}}" + body + "}"


def open_document(kind, body):
    prefixes = {name: name for name in "office text table style presentation".split()}
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in (prefixes | {"draw": "drawing"}).items()
    )
    styles = "".join(
        f'<style:style style:name="{name}" style:family="{family}"><style:{family}-properties '
        f"{setting}/></style:style>"
        for name, family, setting in [
            ("up", "text", 'style:text-position="33% 58%"'),
            ("greek", "text", 'style:font-name="Symbol"'),
            ("struck", "text", 'style:text-line-through-style="solid"'),
            ("off", "text", 'text:display="none"'),
            ("sheet-off", "table", 'table:display="false"'),
            ("slide-off", "drawing-page", 'presentation:visibility="hidden"'),
        ]
    )
    content = (
        f"<office:document-content {namespaces}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return zipped(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content}
    )


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def text_p(content):
    return f"<text:p>{content}</text:p>"


def text_box(content):
    return f"<draw:frame><draw:text-box>{content}</draw:text-box></draw:frame>"


def book(*chapters, more=None):
    names = [f"part {n}.xhtml" for n in range(len(chapters), 0, -1)]
    items = "".join(f'<item id="{n}" href="{n.replace(" ", "%20")}"/>' for n in sorted(names))
    spine = "".join(f'<itemref idref="{n}"/>' for n in names)
    head = '<head><title/><link rel="stylesheet" href="../a.css"/></head>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="text/a.opf"/></container>',
            "text/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            "a.css": ".off { display: none }",
            **{
                f"text/{n}": f"<html>{head}{c}</html>" for n, c in zip(names, chapters, strict=True)
            },
            **(more or {}),
        }
    )


def slides():
    file = pptx.Presentation()
    for title in ("Draft", "Dose"):
        slide = file.slides.add_slide(file.slide_layouts[1])
        slide.shapes.title.text = title
    file.slides[0].element.set("show", "0")
    line = slide.placeholders[1].text_frame.paragraphs[0]
    for text in ("10", "3", " ", "m", "g"):
        line.add_run().text = text
    line.runs[1].font._element.set("baseline", "30000")
    line.runs[3].font.name = "Symbol"
    return saved(file)


def workbook():
    file = openpyxl.Workbook()
    raised = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "3"))
    for row in [["Dose", "Share", "From"], [raised, 0.25, date(2024, 3, 1)], ["Old", 0.5, 7]]:
        file.active.append(row)
    file.active["B2"].number_format = file.active["B3"].number_format = "0%"
    file.active["A3"].font = file.active["B3"].font = Font(strike=True)
    return saved(file)


FILES = {
    "a.pptx": (slides(), "Dose\n\n- 10³ μg"),
    "a.xlsx": (workbook(), "Dose | Share | From\n10³ | 25% | 2024-03-01\n~~Old~~ | ~~50%~~ | 7"),
    "a.odt": (
        open_document(
            "text", text_p(f"10{span('up', 3)} {span('greek', 'm')}g {span('struck', 9)}")
        ),
        "10³ μg ~~9~~",
    ),
    "a.rtf": (
        rtf(r"Caf\'e9 10{\super 3} {\f1 m}g H\sub 2\nosupersub O{\footnote Wet.}\par").encode(),
        "Café 10³ μg H₂O[1]\n\n[1] Wet.",
    ),
    "a.epub": (book("<h1>One</h1>", "<p>10<sup>3</sup>&nbsp;g</p>"), "One\n\n10³ g"),
}


@pytest.mark.parametrize("name", FILES)
def test_no_value_changes_whatever_the_file_is_called(read, name):
    content, text = FILES[name]
    assert read(name, content).text == read("unknown", content).text == text


def test_a_symbol_that_word_stores_as_a_field_is_read(read):
    minus = r'{\field{\*\fldinst SYMBOL 45 \\f "Symbol" \\s 12}{\fldrslt\f1\fs24}}'
    assert read("a.rtf", rtf(f"At {minus}20")).text == "At −20"


def test_a_file_that_word_opens_is_read_under_any_of_its_names(read):
    content, text = FILES["a.rtf"]
    assert read("a.doc", content).text == read("a.docx", content).text == text


def test_a_folder_is_chunked_with_each_slides_title_and_number(tmp_path):
    (tmp_path / "in").mkdir()
    for name, (content, _) in FILES.items():
        (tmp_path / "in" / name).write_bytes(content)
    main(["chunk", str(tmp_path / "in"), "-o", str(tmp_path / "out.jsonl"), "--model", "fast"])
    chunks = [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]
    assert sorted(chunk["text"] for chunk in chunks) == sorted(text for _, text in FILES.values())
    assert [(c["headings"], c["page"]) for c in chunks if c.get("page")] == [(["Dose"], 2)]


def test_a_missing_library_is_named_by_its_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "anydoc", None)
    with pytest.raises(EduError, match=r"pip install .*\[documents\]"):
        read("a.pptx", FILES["a.pptx"][0])


def test_only_the_local_parser_is_called(read, monkeypatch):
    for name in ("to_markdown", "to_markdown_bytes", "urllib"):  # these can send a file away
        monkeypatch.delattr(f"anydoc.{name}")
    assert [read(name, content).text for name, (content, _) in FILES.items()] == [
        text for _, text in FILES.values()
    ]


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_cut_short_is_refused(read, name):
    with pytest.raises(EduError, match=f"{name} is damaged"):
        read(name, FILES[name][0][:-30])


def test_a_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(archive, "MOST_UNPACKED_BYTES", 10**6)
    with pytest.raises(EduError, match="unpacks to over 1 MB"):
        read("a.odt", open_document("text", " " * 10**6))


def test_text_that_is_passed_over_gets_a_warning(read):
    with zipfile.ZipFile(data := io.BytesIO(FILES["a.xlsx"][0]), "a") as file:
        file.writestr("xl/drawings/drawing1.xml", "<a:t>Prices rise in May.</a:t>")
    with pytest.warns(EduWarning, match="text boxes is not read"):
        assert read("a.xlsx", data.getvalue()).text == FILES["a.xlsx"][1]


def test_a_locked_book_is_refused(read):
    lock = {"META-INF/encryption.xml": '<a><CipherReference URI="text/part%201.xhtml"/></a>'}
    with pytest.raises(EduError, match="locked by DRM"):
        read("a.epub", book("<p>x</p>", more=lock))


@pytest.mark.parametrize("seed", SEEDS)
def test_slides_give_each_visible_word_once_and_no_hidden_word(read, seed):
    words, file = UniqueWords(seed), pptx.Presentation()
    for is_shown in [True, *words.chance.choices([True, False], k=3)]:
        word = words.visible if is_shown else words.hidden
        slide = file.slides.add_slide(file.slide_layouts[1])
        slide.element.set("show", str(int(is_shown)))
        slide.shapes.title.text, slide.placeholders[1].text = (
            word(),
            f"{word()}\v{word()}\n{word()}",
        )
        slide.notes_slide.notes_text_frame.text = word()
        for cell in slide.shapes.add_table(2, 2, *PLACE).table.iter_cells():
            cell.text = word()
        for shapes in (slide.shapes, slide.shapes.add_group_shape().shapes):
            box, is_hidden = shapes.add_textbox(*PLACE), words.chance.random() < 0.5
            box.text = words.hidden() if is_hidden else word()
            box.element.nvSpPr.cNvPr.set("hidden", str(int(is_hidden)))
    words.check(read("a.pptx", saved(file)))


@pytest.mark.parametrize("seed", SEEDS)
def test_sheets_give_each_visible_word_once_and_no_hidden_word(read, seed):
    words, file, xml = UniqueWords(seed), openpyxl.Workbook(), ""
    for is_shown in (True, True, False):
        sheet = file.create_sheet((words.visible if is_shown else words.hidden)().strip())
        sheet.sheet_state = "visible" if is_shown else "hidden"
        off_row, off_column = words.chance.randrange(4), words.chance.randrange(3)
        sheet.row_dimensions[off_row + 1].hidden = True
        sheet.column_dimensions["ABC"[off_column]].hidden = True
        xml += (
            f'<table:table table:name="{sheet.title}" table:style-name="sheet-{sheet.sheet_state}">'
        )
        visibility = {True: ' table:visibility="collapse"', False: ""}
        xml += "".join(f"<table:table-column{visibility[c == off_column]}/>" for c in range(3))
        for row in range(4):
            xml += f"<table:table-row{visibility[row == off_row]}>"
            for column in range(3):
                is_visible = is_shown and row != off_row and column != off_column
                cell = sheet.cell(row + 1, column + 1)
                cell.value = words.visible() if is_visible else words.hidden()
                cell.font = Font(strike=words.chance.random() < 0.3)
                cell.comment = Comment(words.hidden(), "")
                note = f"<office:annotation>{text_p(cell.comment.text)}</office:annotation>"
                xml += f"<table:table-cell>{note}{text_p(cell.value)}</table:table-cell>"
            xml += "</table:table-row>"
        xml += "</table:table>"
    words.check(read("a.xlsx", saved(file)))
    words.check(read("a.ods", open_document("spreadsheet", xml.replace("-hidden", "-off"))))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["text", "presentation"])
def test_open_documents_give_each_visible_word_once_and_no_hidden_word(read, kind, seed):
    words = UniqueWords(seed)
    note = '<text:note text:id="{}"><text:note-body>{}</text:note-body></text:note>'
    places = [
        words.visible,
        lambda: span(words.chance.choice(["up", "struck"]), words.visible()),
        lambda: span("off", words.hidden()),
        lambda: f"<text:a>{words.visible()}</text:a>",
        lambda: f"<office:annotation>{text_p(words.hidden())}</office:annotation>",
        lambda: note.format(words.hidden(), text_p(words.visible())),
        *[lambda: text_box(text_p(words.visible()))] * (kind == "text"),
    ]

    def blocks(depth):
        return words.some(
            depth,
            [
                lambda: text_p(words.some(0, places)),
                lambda: f"<text:h>{words.some(0, places)}</text:h>",
                lambda: (
                    f'<text:section text:display="none">{text_p(words.hidden())}</text:section>'
                ),
            ],
            [
                lambda d: f"<text:list><text:list-item>{blocks(d)}</text:list-item></text:list>",
                lambda d: f"<text:section>{blocks(d)}</text:section>",
            ],
        )

    body = text_p(words.visible()) + blocks(2)
    if kind == "presentation":
        body = f'<draw:page>{text_box(body)}</draw:page><draw:page draw:style-name="slide-off">'
        body += f"{text_box(text_p(words.hidden()))}</draw:page>"
    words.check(read("a.odt" if kind == "text" else "a.odp", open_document(kind, body)))


@pytest.mark.parametrize("seed", SEEDS)
def test_rtf_gives_each_visible_word_once_and_no_hidden_word(read, seed):
    words = UniqueWords(seed)
    shape = r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt @\par}}{\shprslt @}}"
    shown = [r"@\par ", r"{\super @}", r"{\striked1 @}", r"\v\v0 @", r"{\footnote @}", shape]
    shown += [
        r"{\field{\*\fldinst REF a}{\fldrslt @}}",
        r"\par\trowd\cellx9\intbl @\cell\row\pard ",
    ]
    hidden = [r"{\v @}", r"\v @\plain ", r"{\deleted{\b @}}", r"{\*\annotation @}"]
    places = [lambda form=form: form.replace("@", words.visible()) for form in shown]
    places += [lambda form=form: form.replace("@", words.hidden()) for form in hidden]
    body = "\n".join(words.some(0, places) for _ in range(5))
    words.check(document := read("a.rtf", rtf(body)))
    assert read("b.rtf", "\ufeff" + rtf(body).replace("\n", "\r\n")).text == document.text


@pytest.mark.parametrize("seed", SEEDS)
def test_a_book_gives_each_visible_word_once_and_no_hidden_word(read, seed):
    words = UniqueWords(seed)
    places = [
        lambda: f"<p>{words.visible()}<br>{words.visible()}",
        lambda: f"<footer>{words.visible()}</footer>",
        lambda: f'<p class="off">{words.hidden()}</p>',
        lambda: f'<p hidden="">{words.hidden()}</p>',
    ]
    chapters = [words.visible() + words.some(0, places) for _ in range(3)]
    words.check(read("a.epub", book(*chapters, more={"text/unused.xhtml": words.hidden()})))
