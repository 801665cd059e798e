"""The reader of web pages."""

import re

import pytest
from helpers import read_one, units
from hypothesis import given, settings
from hypothesis import strategies as st
from web_pages import STYLE_SHEET, Words, pages

import spacy_edu
from spacy_edu import EduError, EduWarning


def kinds(document):
    return [block.kind for block in document.blocks]


def test_a_page_keeps_its_kinds_of_block_and_loses_its_frame(read):
    page = read(
        "a.html",
        """<!doctype html><title>Site</title><style>p {}</style><script>alert(1)</script>
        <header><h1>Plans</h1><ul><li><a href="/">Home</a></ul></header><nav>Menu</nav>
        <h2>Free <a href="#free">¶</a></h2><p>No <b>re</b>funds &amp;
        no&nbsp;fees.<!-- a remark --><p hidden>Secret</p><p style="display: none">Secret</p>
        <ol start=3><li>Sign up<ul><li>by mail</ul><li><p>Pay</p></ol>
        <table><tr><th>Plan<th>Price<tr><td>Pro<td>5</table>
        <blockquote>Fine.<footer>A customer</footer></blockquote>
        <pre>\nif a:\n    b(<i>1</i>)\n</pre>
        <div role=navigation>Next</div><footer>Legal</footer>""",
    )
    assert page.text == (
        "Plans\n\nFree\n\nNo refunds & no fees.\n\n3. Sign up\n  - by mail\n4. Pay\n\n"
        "Plan | Price\nPro | 5\n\nFine.\n\nA customer\n\nif a:\n    b(1)"
    )
    assert kinds(page) == (
        "heading heading paragraph item item item table table quote quote code".split()
    )
    assert page.blocks[-1].headings == ("Plans", "Free")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h1>Title</h1><main>Text</main>More", "Title\n\nText\n\nMore"),
        ("<main></main><p>Text", "Text"),
        ("<p>One</p></body></html><p>Two", "One\n\nTwo"),
        ("Ann Lee<br>12 Mill Road<br><br>Dear Ann,", "Ann Lee\n12 Mill Road\n\nDear Ann,"),
        ("It was wrapped<br>by hand.", "It was wrapped by hand."),
        ("10<sup>3</sup> on the 1<sup>st</sup>, 2<sup>n</sup>", "10³ on the 1st, 2^n"),
        ("hy&shy;phen<del>s</del>", "hyphen"),
        ("<ol type=i reversed><li>b<li>a</ol>", "ii. b\ni. a"),
        ("<table><tr><td><h1>Title</h1><td>Text</table>", "Title\n\nText"),
        (
            "<table><tr><th>A<th>B<th>C<tr><td rowspan=2>1<td colspan=2>2<tr><td>3<td>4</table>",
            "A | B | C\n1 | 2\n| 3 | 4",
        ),
        ("<pre><div>a</div><div>  b</div></pre>", "a\n  b"),
        ('Let <math alttext="x^2"><mi>x</mi><mn>2</mn></math> be.', "Let x^2 be."),
        ("<div>" * 1500 + "Deep", "Deep"),
    ],
    ids=lambda value: value[:30],
)
def test_html_reads_as_a_browser_shows_it(read, html, text):
    assert read("a.html", html).text == text


def reads_as(*cases):
    return pytest.mark.parametrize(("html", "text"), cases, ids=[html[:40] for html, _ in cases])


@settings(max_examples=150)
@given(st.data())
def test_each_visible_word_is_read_once_and_in_order_and_no_hidden_word(tmp_path_factory, data):
    words = Words()
    path = tmp_path_factory.getbasetemp() / "generated.html"
    path.write_text(f"<title>{words.hidden()}</title>{STYLE_SHEET}{data.draw(pages(words))}")
    assert re.findall(r"[vh]\d+w", read_one(path).text) == words.visible


@reads_as(
    ("<button aria-controls=a aria-expanded=true>Dogs?</button><p id=a>Yes.", "Dogs?\n\nYes."),
    ("<b aria-controls=a aria-expanded=false>Dogs?</b><p id=a hidden>Yes.", "Dogs?\n\nYes."),
    ("<details><summary>Dogs?</summary>Yes.</details>", "Dogs?\n\nYes."),
    ("<p aria-hidden=true>Nine euros.", "Nine euros."),
    ("<article>Six.<footer>Seven.</footer></article><footer>Legal</footer>", "Six.\n\nSeven."),
    ("<div class=post>Six.<footer>Seven.</footer></div>", "Six.\n\nSeven."),
    ("<div><main>Six.</main><footer>Legal</footer></div>", "Six."),
    ("<nav><div><a href=/>Home</a></nav><h1>Ferries</h1>", "Ferries"),
    ("<nav><h1>Ferries</h1><p>At dawn.", "Ferries\n\nAt dawn."),
    ("<header><ul><li>By <a href=/ann>Ann</a></ul></header>", "- By Ann"),
    ("<fare-box>Nine</fare-box> <o:p>euros</o:p>", "Nine euros"),
    ("Name<input value=Ann><select><option>Mr<option selected>Ms</select>", "Name Ann Ms"),
    ("<svg><text><tspan x=0>North</tspan><tspan x=0>pier</tspan></text></svg>", "North pier"),
    ("<iframe srcdoc='<p>Inside'></iframe>", "Inside"),
    ("<div><template shadowrootmode=open><p>Inside</p></template></div>", "Inside"),
    ("<?xml version='1.0'?><title/><p><a id='a'/><![CDATA[a < b]]></p>", "a < b"),
    ("Late <img alt='😀'><img alt='A pier'>", "Late 😀"),
    ("<style>@media print { p { display: none } }</style><p>Seen", "Seen"),
    ("<style>@media (max-width: 600px) { p { display: none } }</style><p>Seen", "Seen"),
    ("<style type=text/less>p { display: none }</style><p>Seen", "Seen"),
    ("<style>p.a { display: block } .a { display: none }</style><p class=a>Seen", "Seen"),
    ("<style>p { display: none } :checked + p { display: block }</style><hr><p>Seen", "Seen"),
    ("<body style='display: none'><p style='opacity: 0'>Seen<script>show()</script>", "Seen"),
    ("<p style='visibility: hidden'>No <b style='visibility: visible'>Seen</b>", "Seen"),
    ("<div style='font-size: 0'><p style='font-size: 12px'>Seen</div>", "Seen"),
    ("<table bgcolor=navy><td><font color=white size=0>Seen</table>", "Seen"),
    ("<link rel=stylesheet href=a.css><p style='color: white'>Seen", "Seen"),
)
def test_what_a_person_sees_is_kept(read, html, text):
    assert read("a.html", html).text == text


@reads_as(
    ("<table><tr><td>Now<td>9<tbody hidden><tr><td>Then<td>7</table>", "Now | 9"),
    ("<style>.a { display: none !important }</style>A<p class=a style='display: block'>B", "A"),
    ("<style>i { background: url(a;b{) } .a { display: none }</style>A<p class=a>B", "A"),
    ("<style>@media screen { div > [data-old] { display: none } }</style><div>A<p data-old>B", "A"),
    ("<style>div { .a { display: none } }</style><div>A<p class=a>B", "A"),
    ("<div style='background: #000'><p style='color: red'>A<p style='color: black'>B</div>", "A"),
    ("<ol><li hidden>B<li>A</ol>", "1. A"),
    ("A<svg><text visibility=hidden>B</text><defs><text>B</text></defs></svg>", "A"),
)
def test_hidden_text_stays_out(read, html, text):
    assert read("a.html", html).text == text


HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"


@reads_as(
    (f"Add <math>{HALF}</math> litre.", "Add 1/2 litre."),
    (f"2<math>{HALF}</math>3, <math><mn>2</mn>{HALF}<mi>x</mi></math>", "2 1/2 3, 2 1/2 x"),
    (f"<math><mfrac>{HALF}<msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt></mfrac>", "(1/2)/(√(x+1))"),
    ("<math><msup><mn>10</mn><mn>3</mn></msup></math>", "10^3"),
    ("<math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn>", "_6^14 C"),
    ("<math><menclose notation=updiagonalstrike><mn>5</mn></menclose></math>", "~~5~~"),
    (f"<span hidden><math>{HALF}</math></span><img class=math alt='one half'>", "1/2"),
    ("2<sup>1</sup>/<sub>2</sub> hours", "2 1/2 hours"),
    ("log<sub>2</sub>8, 10<span style='vertical-align: super'>3</span>", "log₂8, 10³"),
    ("5 <font face=Symbol>m</font>g, 2 <b style='font-family: \"Symbol\"'>W</b>", "5 μg, 2 Ω"),
    ("<p style='font-family: Symbol'>p <i style='font: 9pt Arial'>pi</i>", "π pi"),
    ("2<sup>2<sup>3</sup></sup>", "2^(2^3)"),
    ("<s>90</s> 60, <strike>9</strike> 6, <del>8</del> 5", "~~90~~ 60, ~~9~~ 6, 5"),
    ("<style>.a { text-decoration: line-through }</style><b class=a>90</b> 60", "~~90~~ 60"),
    ("<li><input type=checkbox checked> Hull<li><input type=checkbox>Fuel", "- ☒ Hull\n- ☐ Fuel"),
    ("<ol type=a start=' 3rd'><li>x<li value=7>y<li>z</ol>", "c. x\ng. y\nh. z"),
    ("<ol style='list-style: upper-roman'><li>x<li>y</ol>", "I. x\nII. y"),
    ("<div style='display: flex'><span>12</span><span>34</span></div>", "12 34"),
    (
        "<table><thead><tr><th rowspan=2>Route<th>Fare<tbody><tr><td>North<td>4</table>",
        "Route | Fare\nNorth | 4",
    ),
    ("<table><tr><td rowspan=0>a<td>1<tr><td>2<tr><td>3</table>", "a | 1\n| 2\n| 3"),
)
def test_no_value_changes(read, html, text):
    assert read("a.html", html).text == text


@pytest.mark.parametrize(
    ("first", "is_repeated"), [("<th>107<th>May", True), ("<td>107<td>May", False)]
)
def test_only_a_header_row_is_repeated_before_later_chunks(read, first, is_repeated):
    rows = "".join(f"<tr><td>{day}<td>June" for day in range(20))
    page = read("a.html", f"<table><tr>{first}{rows}")
    last = spacy_edu.split(page, 60, context=True, model="fast")[-1]
    assert ("107" in last.text_with_context) == is_repeated


def test_the_heading_of_an_aside_ends_with_the_aside(read):
    page = read("a.html", "<h2>Sailings</h2><aside><h2>Pets</h2><p>Free.</aside><p>At dawn.")
    assert [block.headings for block in page.blocks[-2:]] == [("Pets",), ("Sailings",)]


@pytest.mark.parametrize("head", [b"<meta charset=utf-8>", b""])
def test_a_bad_byte_costs_one_character(read, head):
    with pytest.warns(EduWarning, match="not valid utf-8"):
        page = read("a.html", head + "<p>Café “Zoë”.".encode() + b" It\x92s late.")
    assert page.text == "Café “Zoë”. It\ufffds late."


@pytest.mark.filterwarnings("ignore:.*That is a guess")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_page_reads_the_same_however_it_is_saved(read, encoding, line_end):
    html = "<meta charset=utf-8>\n<p>The café’s crème\nbrûlée is “très bon”.\n<pre>a\n b</pre>"
    page = read("a.html", html.replace("\n", line_end).encode(encoding))
    assert page.text == "The café’s crème brûlée is “très bon”.\n\na\n b"


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("koi8-r", "koi8-r", "Да"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("iso-8859-9", "cp1254", "“Ağaç” 5 €"),
        ("x-mac-roman", "mac-roman", "Café crème – déjà"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("gb2312", "gb18030", "朱镕基"),
        ("iso-2022-jp", "iso-2022-jp", "日本語"),
        ("windows-1252", "utf-8", "café"),
        ("utf-8", "utf-16", "café"),
        ("utf-16", "utf-8", "café"),
        ("nonsense", "utf-8", "café"),
    ],
)
def test_a_page_is_decoded_as_it_says_unless_its_bytes_differ(read, declared, encoding, text):
    assert read("a.html", f'<meta charset="{declared}"><p>{text}'.encode(encoding)).text == text


def test_a_page_that_cannot_be_read_says_why(read):
    with pytest.raises(EduError, match="nested over 2,048 deep"):
        read("a.html", "<div>" * 3000 + "Lost")
    with pytest.warns(EduWarning, match="has no text"):
        assert read("a.html", "<div id=app></div><script>fill()</script>").text == ""


def test_a_page_cannot_pull_in_another_file(read, tmp_path):
    (tmp_path / "private").write_text("Private")
    entity = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert "Private" not in read("a.xhtml", f"{entity}<p>Text &e;</p>").text


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_html_in_a_text_file_stays_as_it_is(read, name):
    html = "<!doctype html><html><body><p>Text</p></body></html>"
    assert read(name, html).text == html


def test_inline_code_is_never_cut_and_asterisks_are_no_markdown(read, fast):
    page = read("a.html", "<p>Run <code>if a. Then b</code> now.<sup>2</sup> Stop.<p># 2 * 3")
    (page,) = spacy_edu.segment(fast, page)
    assert units(page) == ["Run if a. Then b now.²", "Stop.", "# 2 * 3"]
    assert kinds(page) == ["paragraph", "paragraph"]
