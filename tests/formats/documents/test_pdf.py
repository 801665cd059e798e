"""The reader of PDF files. Typst sets whole documents, and ReportLab puts lines at exact places."""

import random
import re
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
import typst
from helpers import read_one
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import spacy_edu
from spacy_edu import EduError, EduWarning
from spacy_edu.formats.documents.pdf import pages as pdf_pages

SENTENCES = [
    "The committee recommended substantial improvements to the transportation infrastructure.",
    "Although several representatives disagreed, the long-term programme was approved.",
    "Independent observers in Copenhagen described the negotiations as extraordinarily difficult.",
    "Nobody knows whether the well-known arrangement will survive the next administration.",
    "It cost 1,250 euros.",
]
PICTURE = "picture"


def prose(seed, count):
    chance = random.Random(seed)
    return [" ".join(chance.choices(SENTENCES, k=chance.randint(2, 7))) for _ in range(count)]


@pytest.fixture
def typeset(tmp_path):
    def typeset(source):
        (tmp_path / "a.pdf").write_bytes(typst.compile(source.encode(), ignore_system_fonts=True))
        return read_one(tmp_path / "a.pdf")

    return typeset


@pytest.fixture
def drawn(tmp_path):
    """Give a function that draws pages. A line is its x, its y from the top, its text and size."""

    def draw(*pages, **options):
        canvas = Canvas(str(tmp_path / "a.pdf"), (600, 800), **options)
        for page in pages:
            if page == PICTURE:
                canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0, 600, 800)
            for x, y, text, *size in () if page == PICTURE else page:
                canvas.setFont("Times-Roman", *size or [10])
                canvas.drawString(x, 800 - y, text)
            canvas.showPage()
        canvas.save()
        return tmp_path / "a.pdf"

    return draw


def column(x, y, *texts):
    return [(x, y + 12 * number, text) for number, text in enumerate(texts)]


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("justify", ["true", "false"])
@pytest.mark.parametrize("parting", ["spacing: 1.4em", "first-line-indent: 1.5em, spacing: 0.65em"])
def test_the_words_survive_columns_pages_and_hyphenation(typeset, columns, justify, parting):
    paragraphs = prose(columns, 45)
    document = typeset(
        f'#set page(columns: {columns}, numbering: "1 of 1", header: [Minutes #h(1fr) May])\n'
        f"#set text(10pt, hyphenate: true)\n#set par(justify: {justify}, {parting})\n"
        + "\n\n".join(paragraphs)
    )
    assert document.text.split() == " ".join(paragraphs).split()
    found = document.text.split("\n\n")
    assert all(paragraph.endswith(".") for paragraph in found)
    assert sum(paragraph in paragraphs for paragraph in found) >= 0.85 * len(paragraphs)
    assert [origin.page for origin in document.origins][:3] == [1, 2, 3]


def test_the_kinds_of_block_are_told_by_their_type(typeset):
    first, second = prose(0, 2)
    document = typeset(
        f"= Water\n{first}\n== Flows\n+ Measure it\n  - twice\n+ Write it down\n\n{second}\n"
        "#table(columns: 3, inset: 8pt, [Place], [Flow], [Remark], [Mill], [], [Dry], [Weir], [9], "
        "[Tidal])\n```\nif a:\n    b()\n```"
    )
    assert document.text == (
        f"Water\n\n{first}\n\nFlows\n\n1. Measure it\n  - twice\n2. Write it down\n\n{second}\n\n"
        "Place | Flow | Remark\nMill | | Dry\nWeir | 9 | Tidal\n\nif a:\n    b()"
    )
    assert [block.kind for block in document.blocks] == (
        "heading paragraph heading item item item paragraph table table table code".split()
    )
    assert document.blocks[-1].headings == ("Water", "Flows")


def test_footnotes_figures_and_watermarks_do_not_break_a_sentence(typeset):
    text = " ".join(prose(1, 12))
    document = typeset(
        '#set page("a6", numbering: "i", background: rotate(40deg, text(40pt)[DRAFT]))\n'
        "#set par(justify: true)\n"
        "#figure(rect(), caption: [A box], placement: bottom)\n"
        f"It rained.#footnote[Only a little.] {text}\n= Later\nIt stopped."
    )
    assert document.text == (
        f"It rained.¹ {text}\n\n¹ Only a little.\n\nFigure 1: A box\n\nLater\n\nIt stopped."
    )


@pytest.mark.parametrize(
    ("start", "end", "word"),
    [
        ("infor-", "mation", "information"),
        ("some-", "thing", "something"),
        ("neigh-", "bourhood", "neighbourhood"),
        ("Kowal-", "czyk", "Kowalczyk"),
        ("well-", "known", "well-known"),
        ("self-", "aware", "self-aware"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("anti-", "French", "anti-French"),
        ("COVID-", "19", "COVID-19"),
        ("short-", "and long-term", "short- and long-term"),
        ("co-", "operate or not co-operate", "co-operate or not co-operate"),
        ("this—", "that", "this—that"),
        ("https://example.org/", "a/b", "https://example.org/a/b"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound(drawn, start, end, word):
    lines = column(50, 100, "All of the members of the com-", f"mittee spoke of the {start}", end)
    assert read_one(drawn(lines)).text == f"All of the members of the committee spoke of the {word}"


LEFT = [
    "The walkers set out at dawn along the old road",
    *["and they went on over the hill all day"] * 6,
]
RIGHT = [*["but the rain came down on them as they went"] * 6, "until they came home in the dark."]


@pytest.mark.parametrize("order", ["as read", "backwards", "across"])
def test_columns_are_read_in_order_however_the_file_draws_them(drawn, order):
    title, left, right = (
        [(200, 60, "A long walk in the rain", 20)],
        column(50, 120, *LEFT),
        column(320, 120, *RIGHT),
    )
    lines = {
        "as read": title + left + right,
        "backwards": right + left + title,
        "across": title + [line for pair in zip(left, right, strict=True) for line in pair],
    }
    assert read_one(drawn(lines[order])).text == f"{title[0][2]}\n\n{' '.join(LEFT + RIGHT)}"


def test_line_numbers_are_left_out(drawn):
    numbered = [
        line
        for x, y, text in column(80, 200, *LEFT, *RIGHT)
        for line in [(40, y, str(y), 7), (x, y, text)]
    ]
    assert read_one(drawn(numbered)).text == " ".join(LEFT + RIGHT)


def test_a_header_that_counts_the_pages_is_left_out_and_headings_that_do_are_not(drawn):
    pages = [
        [
            (50, 40, f"Roads {number + 40}", 9),
            (50, 90, f"Chapter {number}", 16),
            *column(50, 120, *LEFT, *RIGHT),
        ]
        for number in (1, 2, 3)
    ]
    text = " ".join(LEFT + RIGHT)
    assert read_one(drawn(*pages)).text == "\n\n".join(f"Chapter {n}\n\n{text}" for n in (1, 2, 3))


def test_an_edu_says_on_which_page_it_starts(drawn):
    path = drawn(
        [*column(50, 700, *LEFT[:2]), (300, 780, "1")],
        [*column(50, 100, "in the rain. They were tired."), (300, 780, "2")],
    )
    (document,) = spacy_edu.segment(spacy_edu.load("fast"), read_one(path))
    pages = {record["text"]: record["page"] for record in document.edu_records()}
    assert pages[f"{LEFT[1]} in the rain."] == 1
    assert pages["They were tired."] == 2


def test_a_scan_says_so(drawn):
    with pytest.raises(EduError, match=r"is a scan.*OCR"):
        read_one(drawn(PICTURE, PICTURE))
    with pytest.warns(EduWarning, match=r"page\(s\) 2 are pictures"):
        assert read_one(drawn([(50, 300, "Text.")], PICTURE)).text == "Text."
    with pytest.warns(EduWarning, match="has no text"):
        assert read_one(drawn([])).text == ""


def test_a_file_is_locked_only_if_it_takes_a_password_to_open_it(drawn):
    with pytest.raises(EduError, match="locked with a password"):
        read_one(drawn([(50, 300, "Text.")], encrypt="a password"))
    assert read_one(drawn([(50, 300, "Text.")], encrypt="")).text == "Text."


def test_a_damaged_or_overlong_file_is_refused(drawn, monkeypatch):
    path = drawn([(50, 300, "One.")], [(50, 300, "Two.")])
    monkeypatch.setattr(pdf_pages, "MOST_PAGES", 1)
    with pytest.raises(EduError, match="has 2 pages, and the limit is 1"):
        read_one(path)
    path.write_bytes(path.read_bytes()[:600])
    with pytest.raises(EduError, match="is damaged"):
        read_one(path)


@pytest.mark.parametrize("seed", range(10))
def test_no_word_is_lost_or_doubled_wherever_the_lines_stand(drawn, seed):
    chance, count = random.Random(seed), iter(range(10**6))

    def line():
        text = chance.choice(["", "- ", "1. ", "A "]) + f"w{next(count)}x "
        text += " ".join(f"w{next(count)}x" for _ in range(chance.randint(0, 7)))
        x, y = chance.choice([20, 32, 100, 210]), 200 + 12 * chance.randrange(12)
        return x, y, text + chance.choice(["", ".", "-"]), chance.choice([7, 10, 10, 10, 14])

    pages = [[line() for _ in range(40)] for _ in range(3)]
    expected = re.findall(r"w\d+x", " ".join(line[2] for page in pages for line in page))
    assert sorted(re.findall(r"w\d+x", read_one(drawn(*pages)).text)) == sorted(expected)


def test_threads_can_read_at_once(drawn):
    path = drawn(*[column(50, 300, *LEFT, *RIGHT)] * 5)
    with ThreadPoolExecutor(4) as pool:
        assert {document.text for document in pool.map(read_one, [path] * 12)} == {
            read_one(path).text
        }


def test_a_caption_is_no_row_of_its_table(drawn):
    rows = [("Table 1", 105, "Flows"), ("Place", 200, "Flow"), ("Mill", 200, "9")]
    lines = [[(50, 300 + 20 * n, a), (x, 300 + 20 * n, b)] for n, (a, x, b) in enumerate(rows)]
    document = read_one(drawn([line for row in lines for line in row]))
    assert document.text == "Table 1 Flows\n\nPlace | Flow\nMill | 9"


def test_a_stream_that_unpacks_past_the_limit_is_refused_unless_it_is_a_picture(drawn):
    path, packer = drawn([(50, 300, "One.")]), zlib.compressobj(1)
    packed = b"".join([*(packer.compress(bytes(10**6)) for _ in range(101)), packer.flush()])
    clean = path.read_bytes()

    def with_stream(entries):
        stream = b"99 0 obj <<%s /Filter /FlateDecode>> stream\n%s\nendstream endobj\n"
        path.write_bytes(clean + stream % (entries, packed) + clean[clean.rindex(b"startxref") :])
        return path

    assert read_one(with_stream(b"/Subtype /Image")).text == "One."
    with pytest.raises(EduError, match="unpacks to over 100 MB"):
        read_one(with_stream(b""))
