"""The reader of web pages."""

import pytest
from helpers import units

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


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("koi8-r", "koi8-r", "Да"),
        ("iso-8859-1", "cp1252", "“café”"),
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
