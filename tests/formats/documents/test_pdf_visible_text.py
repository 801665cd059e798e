"""What a person sees in a PDF is read once, with its meaning. What nobody sees is not read."""

import itertools
import math
import random
import re

import pypdfium2
import pytest
import typst
from helpers import read_one
from PIL import Image
from reportlab.lib.colors import Color
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from spacy_edu import EduWarning

PROSE = (
    "The ferry leaves the north pier at dawn, and it calls at every island on the way.",
    "Tickets are sold on board, though the crew takes no cards in the winter months.",
    "Dogs travel free if they stay on deck, and bicycles must be tied to the stern rail.",
)
RULES = {
    "a grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "rules under rows": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")],
    "shaded rows": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", None])],
    "rules between columns": [
        ("LINEBEFORE", (0, 0), (-1, -1), 0.5, "black"),
        ("BOX", (0, 0), (-1, -1), 0.5, "black"),
        ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black"),
    ],
}


@pytest.fixture
def pdf(tmp_path):
    """Give a function that reads a PDF. Each argument draws a page, or lists x, y, text, size."""

    def pdf(*pages):
        canvas = Canvas(str(tmp_path / "a.pdf"), (600, 840))
        for page in pages:
            canvas.setFont("Helvetica", 11)
            page(canvas) if callable(page) else write(canvas, page)
            canvas.showPage()
        canvas.save()
        return read_one(tmp_path / "a.pdf").text

    return pdf


@pytest.fixture
def table(tmp_path):
    def table(rows, **options):
        SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Table(rows, **options)])
        lines = read_one(tmp_path / "a.pdf").text.splitlines()
        return [[cell.strip() for cell in line.split("|")] for line in lines]

    return table


def write(canvas, lines):
    for x, y, text, *size in lines:
        canvas.setFont("Helvetica", *size or [11])
        canvas.drawString(x, y, text)


BODY = [(72, 620 - 14 * number, line) for number, line in enumerate(PROSE * 3)]


def picture(canvas, *box):
    canvas.drawImage(ImageReader(Image.new("L", (9, 9), 200)), *box)


def patch(canvas, colour):
    canvas.setFillColor(colour)
    canvas.rect(-4, -6, 200, 20, stroke=0, fill=1)


def in_mode(canvas, text, mode):
    words = canvas.beginText(0, 0)
    words.setTextRenderMode(mode)
    words.textOut(text)
    canvas.drawText(words)


def clip(canvas, y):
    path = canvas.beginPath()
    path.rect(-4, y, 200, 20)
    canvas.clipPath(path, stroke=0)


def field(canvas, text, **options):
    canvas.acroForm.textfield(name=text, value=text, height=16, relative=True, **options)


def note(canvas, text):
    canvas.freeTextAnnotation(text, "/Helv 10 Tf", Rect=(0, 0, 150, 14), relative=1)


def in_group(canvas, text):
    canvas.beginForm(name := text.split()[0])
    canvas.drawString(0, 3, text)
    canvas.endForm()
    canvas.doForm(name)


def in_cells(canvas, text):
    cells = Table([text.split()], style=RULES["a grid"])
    cells.wrap(200, 20)
    cells.drawOn(canvas, 0, -5)


def plain(canvas, text):
    canvas.drawString(0, 0, text)


SHOWN = {
    "plain": plain,
    "small": lambda c, text: write(c, [(0, 0, text, 5)]),
    "large": lambda c, text: write(c, [(0, 0, text, 17)]),
    "slanted": lambda c, text: (c.rotate(9), plain(c, text)),
    "upside down": lambda c, text: (c.translate(100, 8), c.rotate(180), plain(c, text)),
    "pale": lambda c, text: (c.setFillGray(0.85), plain(c, text)),
    "white on black": lambda c, text: (patch(c, "black"), c.setFillGray(1), plain(c, text)),
    "white on a picture": lambda c, t: (picture(c, -4, -6, 200, 20), c.setFillGray(1), plain(c, t)),
    "white with an outline": lambda c, text: (c.setFillGray(1), in_mode(c, text, 2)),
    "under a highlighter": lambda c, text: (plain(c, text), patch(c, Color(1, 1, 0, 0.3))),
    "inside a clip": lambda c, text: (clip(c, -6), plain(c, text)),
    "a picture's OCR": lambda c, text: (picture(c, -4, -6, 200, 20), in_mode(c, text, 3)),
    "drawn twice": lambda c, text: (plain(c, text), c.drawString(0.2, 0, text)),
    "a group": in_group,
    "cells": in_cells,
    "a field": field,
    "a typed note": note,
}
HIDDEN = {
    "white": lambda c, text: (c.setFillGray(1), plain(c, text)),
    "black on black": lambda c, text: (patch(c, "black"), plain(c, text)),
    "under white": lambda c, text: (plain(c, text), patch(c, "white")),
    "blacked out": lambda c, text: (plain(c, text), patch(c, "black")),
    "under a picture": lambda c, text: (plain(c, text), picture(c, -4, -6, 200, 20)),
    "transparent": lambda c, text: (c.setFillAlpha(0), plain(c, text)),
    "without ink": lambda c, text: in_mode(c, text, 3),
    "outside a clip": lambda c, text: (clip(c, 15), plain(c, text)),
    "off the page": lambda c, text: c.drawString(700, 0, text),
    "a hidden field": lambda c, text: field(c, text, annotationFlags="hidden"),
    "a password": lambda c, text: field(c, text, fieldFlags="password"),
}


@pytest.mark.parametrize("seed", range(8))
def test_each_visible_word_is_read_once_and_no_hidden_word(pdf, tmp_path, seed):
    chance, count, placed = random.Random(seed), itertools.count(), {}

    def page(canvas):
        write(canvas, BODY)
        heights = [*range(15, 480, 38), *range(660, 830, 38)]  # also in both margins
        places = chance.sample(list(itertools.product((40, 330), heights)), len(SHOWN | HIDDEN))
        for (name, draw), place in zip((SHOWN | HIDDEN).items(), places, strict=True):
            words = [f"w{next(count)}x" for _ in range(2)]
            placed.update(dict.fromkeys(words, name))
            canvas.saveState()
            canvas.translate(*place)
            draw(canvas, " ".join(words))
            canvas.restoreState()

    pdf(*[page] * chance.randint(1, 3))
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as file:  # a page may lie any way round
        file[0].set_rotation(90 * (seed % 4))
        file[0].set_mediabox(-40 * (seed % 3), -25 * (seed % 3), 600, 840)
        file.save(tmp_path / "b.pdf")
    found = re.findall(r"w\d+x", read_one(tmp_path / "b.pdf").text)
    assert {name for word, name in placed.items() if found.count(word) != (name in SHOWN)} == set()


def test_a_word_on_a_patch_replaces_the_word_under_it(pdf):
    def corrected(canvas):
        write(canvas, BODY)
        canvas.translate(72, 300)
        plain(canvas, "Seven euros.")
        patch(canvas, "white")
        canvas.setFillGray(0)
        plain(canvas, "Nine euros.")

    assert pdf(corrected).endswith("rail.\n\nNine euros.")


def test_a_line_with_no_ink_is_left_out_though_it_is_the_longest(pdf):
    def stuffed(canvas):
        write(canvas, [(72, 500, "Ferries")])
        canvas.translate(72, 400)
        in_mode(canvas, PROSE[0], 3)

    assert pdf(stuffed) == "Ferries"


# Margins


@pytest.mark.parametrize(
    "lines",
    [
        ["Total for this account: 310.00", "Total for this account: 4275.20"],
        ["Carried forward 120", "Carried forward 340", "Carried forward 560"],
        ["Invoice 1001", "Invoice 1002", "Invoice 1003"],
        ["Invoice 20417"],
        ["1840"],
        ["Due 3 March", "Due 4 March", "Due 5 March"],
        ["Ines Okafor", "Bo Lind", "Ann Marsh"],
    ],
)
@pytest.mark.parametrize("y", [45, 800])
def test_a_line_in_the_margin_is_kept_unless_other_pages_repeat_it(pdf, lines, y):
    text = pdf(*[[*BODY, (72, y, line)] for line in lines])
    assert [text.count(line) for line in lines] == [1] * len(lines)


def test_an_invoice_keeps_its_number_and_total(pdf):
    head = [(72, 800, "Invoice 20417"), (420, 800, "Due 3 March")]
    text = pdf([*head, *BODY, (72, 50, "Total due"), (450, 50, "1840")])
    assert text.startswith("Invoice 20417 Due 3 March\n")
    assert text.endswith("\nTotal due 1840")


@pytest.mark.parametrize(
    "pattern", ["{}", "- {} -", "Page {} of 4", "{}/4", "Timetable | {}", "Timetable {}", "A-{}"]
)
def test_page_numbers_and_running_footers_are_left_out(pdf, pattern):
    pages = [[*BODY, (250, 40, pattern.format(number))] for number in (1, 2, 3, 4)]
    assert pdf(*pages).split() == " ".join(PROSE * 12).split()


def test_large_headers_that_alternate_are_read_once(pdf):
    text = pdf(*[[*BODY, (72, 800, header, 13)] for header in ["Harbour Trust", "Timetable"] * 4])
    assert (text.count("Harbour Trust"), text.count("Timetable")) == (1, 1)


# Tables


@pytest.mark.parametrize("rules", [*RULES, "none"])
@pytest.mark.parametrize("repeats_header", [0, 1])
def test_a_long_table_keeps_every_row_and_one_header(table, rules, repeats_header):
    rows = [["Item", "Count", "Price"], *([f"Part {n}", str(n % 3), "2.50"] for n in range(110))]
    assert table(rows, colWidths=110, style=RULES.get(rules), repeatRows=repeats_header) == rows


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_ruled_table_keeps_its_rows_wherever_the_text_stands_in_a_cell(table, rules, alignment):
    rows = [
        ["Route", "Notes", "Fare"],
        ["North pier", "Runs daily except when the wind is above force seven", "4.50"],
        ["Seal rock", "Summer only, and must be booked a day ahead", "9.00"],
        ["Old quay", "On request", "2.00"],
    ]
    cells = [[route, Paragraph(notes), fare] for route, notes, fare in rows]
    style = [*RULES[rules], ("VALIGN", (0, 0), (-1, -1), alignment)]
    assert table(cells, colWidths=[70, 90, 50], style=style) == rows


def test_cells_beside_a_merged_or_empty_cell_keep_their_columns(table):
    rows = [
        ["Route", "Day", "Fare"],
        ["North", "Monday", "4"],
        ["", "Friday", "5"],
        ["South", "", "6"],
    ]
    style = [*RULES["a grid"], ("SPAN", (0, 1), (0, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    assert table(rows, colWidths=80, style=style) == rows


def test_the_lines_of_a_drawing_do_not_cut_prose_into_cells(pdf):
    def squared(canvas):
        canvas.grid(list(range(60, 520, 90)), list(range(480, 680, 42)))
        write(canvas, BODY)

    assert pdf(squared).split() == " ".join(PROSE * 3).split()


# Tilted text


@pytest.mark.parametrize("degrees", [-4, -2, -0.5, 1, 3, 12])
@pytest.mark.parametrize("style", ["turned words", "upright words", "uneven lines"])
def test_a_tilted_ocr_layer_is_read_in_order(pdf, degrees, style):
    if style == "upright words":
        degrees = min(degrees, 4)

    def scan(canvas):
        picture(canvas, 0, 0, 600, 840)
        for number, (x, y, line) in enumerate(BODY):
            tilt = degrees + (style == "uneven lines") * 0.2 * (number % 3)
            for word in line.split():
                canvas.saveState()
                canvas.translate(x, y)
                canvas.rotate(0 if style == "upright words" else tilt)
                in_mode(canvas, word, 3)
                canvas.restoreState()
                x += canvas.stringWidth(f"{word} ") * math.cos(math.radians(tilt))
                y += canvas.stringWidth(f"{word} ") * math.sin(math.radians(tilt))

    assert pdf(scan).split() == " ".join(PROSE * 3).split()


@pytest.mark.parametrize("degrees", [3, 15, 45, 90])
def test_a_slanted_note_is_kept(pdf, degrees):
    def noted(canvas):
        write(canvas, BODY)
        canvas.translate(100, 300)
        canvas.rotate(degrees)
        plain(canvas, "No sailings on 12 May")

    assert pdf(noted).endswith("\n\nNo sailings on 12 May")


# Values


def test_a_forms_values_follow_their_labels(pdf):
    def form(canvas):
        labels = ["Passenger:", "Route:", "Hull checked", "Fuelled"]
        write(canvas, [(72, 700 - 30 * number, label) for number, label in enumerate(labels)])
        fields = canvas.acroForm
        fields.checkbox(name="fuel", checked=False, x=52, y=607, size=12)
        fields.checkbox(name="hull", checked=True, x=52, y=637, size=12)
        fields.choice(value="n", options=[("North", "n"), ("South", "s")], x=140, y=664, height=18)
        fields.textfield(name="who", value="Zoë Okafor", x=140, y=694, height=18)

    words = " ".join(pdf(form).replace("|", " ").replace("- ", "").split())
    assert words == "Passenger: Zoë Okafor Route: North ☒ Hull checked ☐ Fuelled"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("So log#sub[2]8 and H#sub[2]O stay.", "So log₂8 and H₂O stay."),
        ("It has 10#super[3] m#super[2] of deck.", "It has 10³ m² of deck."),
        ("It takes 2#super[1]/#sub[2] hours.", "It takes 2 1/2 hours."),
        ("It takes $2 1/2$ hours.", "It takes 2 1/2 hours."),
        ("The fare is #strike[90 or 80] 60 euros.", "The fare is ~~90 or 80~~ 60 euros."),
        ("It is #underline[not] #highlight[free] now.", "It is not free now."),
    ],
)
def test_scripts_fractions_and_strikes_keep_their_meaning(read, source, text):
    assert read("a.pdf", typst.compile(source.encode(), ignore_system_fonts=True)).text == text


def with_font(font, codes, shown):
    """Make a PDF with one line in a font that gives these characters for these codes."""
    pairs = " ".join(f"<{ord(a):02X}> <{ord(b):04X}>" for a, b in zip(codes, shown, strict=True))
    streams = [
        f"BT /A 11 Tf 72 500 Td (It is ) Tj /B 11 Tf ({codes}) Tj ET",
        f"begincmap {len(codes)} beginbfchar {pairs} endbfchar endcmap",
    ]
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<<"
        "/A<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
        f"/B<</Type/Font/Subtype/Type1/BaseFont/{font}/ToUnicode 5 0 R>> >> >> >>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in streams),
    ]
    return pdf_of(objects)


def pdf_of(objects):
    body = "".join(f"{n} 0 obj {each} endobj\n" for n, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>"


@pytest.mark.parametrize(
    ("font", "shown", "text"),
    [("SymbolMT", "\uf06d\uf0b1", "μ±"), ("Wingdings-Regular", "\uf0fe\uf0a8", "☑☐")],
)
def test_symbol_fonts_give_the_signs_that_they_show(read, font, shown, text):
    assert read("a.pdf", with_font(font, "ab", shown)).text == f"It is {text}"


def test_a_layer_that_is_switched_off_is_left_out(read):
    stream = "BT /A 11 Tf 72 500 Td /OC /On BDC (Nine) Tj EMC 0 -50 Td /OC /Off BDC (Six) Tj EMC ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R 6 0 R]/D<</OFF[6 0 R]>> >> >>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Properties<<"
        "/On 5 0 R/Off 6 0 R>>/Font<</A<</Type/Font/Subtype/Type1/BaseFont/Helvetica>> >> >> >>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        "<</Type/OCG/Name(On)>>",
        "<</Type/OCG/Name(Off)>>",
    ]
    assert read("a.pdf", pdf_of(objects)).text == "Nine"


def test_text_in_a_font_that_does_not_name_its_letters_gets_a_warning(read):
    codes = "abcdefghijklmnopqrstuvwxyz"
    with pytest.warns(EduWarning, match=r"some text on page\(s\) 1 cannot be read"):
        document = read(
            "a.pdf", with_font("Helvetica", codes, [chr(0xE000 + ord(c)) for c in codes])
        )
    assert document.text == "It is"
