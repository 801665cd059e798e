"""The readers of HTML, mail and subtitles, and what all readers of documents share."""

import io
import json
import sys
import zipfile
from email.message import EmailMessage

import pytest
from helpers import SAMPLE, read_one, units
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu
from benchmarks import documents as benchmark
from spacy_edu import EduError, EduWarning
from spacy_edu.cli.main import main
from spacy_edu.data.kinds import KINDS, TABLE
from spacy_edu.formats.documents.blocks import INLINE_CODE, NOTE_MARK, PLAIN, FileBlock, Run
from spacy_edu.formats.documents.builder import LINE_BREAK, build_document


@pytest.fixture(scope="module")
def fast():
    return spacy_edu.load("fast")


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_one(path, **options)

    return read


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
        ("<h1>Title</h1><aside>Ads</aside><main>Text</main>More ads", "Title\n\nText"),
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


def mail(body, subject="Café plans", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", subject
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "latin-1"])
def test_a_mail_is_its_subject_and_its_decoded_body(read, charset, transfer):
    body = "Hello Zoë,\n\n- milk\n- eggs\n\n> You asked."
    document = read("a.eml", mail(body, charset=charset, cte=transfer).as_bytes())
    assert document.text == f"Café plans\n\n{body}"
    assert kinds(document) == ["heading", "paragraph", "item", "item", "quote"]
    assert {block.headings for block in document.blocks} == {("Café plans",)}


def test_a_mail_in_html_has_its_headings_under_the_subject(read):
    document = read("a.eml", mail("<h1>Menu</h1><p>Soup", subtype="html").as_bytes())
    assert document.text == "Café plans\n\nMenu\n\nSoup"
    assert document.blocks[-1].headings == ("Café plans", "Menu")


def test_a_mail_gives_its_body_once_and_names_its_attachments(read):
    message = mail("Soup")
    message.add_alternative("<p>Soup", subtype="html")
    message.add_attachment("Prices", filename="prices.txt")
    with pytest.warns(EduWarning, match="attachments are not read: prices.txt"):
        assert read("a.eml", message.as_bytes()).text == "Café plans\n\nSoup"


def test_flowed_lines_are_joined(read):
    header = "Subject: A\nContent-Type: text/plain; format=flowed\n\n"
    document = read("a.eml", f"{header}> It was \n> cold.\n\nSo we \nleft.\n-- \nAnn")
    assert document.text == "A\n\n> It was cold.\n\nSo we left.\n-- \nAnn"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Just some text.", "is no mail"),
        ("Subject: A\nContent-Type: multipart/mixed; boundary=b\n\nText", "is damaged"),
        ("Subject: A\nContent-Type: application/pkcs7-mime\n\nAAAA", "is encrypted"),
        (
            "".join(
                f"Content-Type: multipart/mixed; boundary={n}x\n\n--{n}x\n" for n in range(2000)
            ),
            "nested too deep",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_mail_that_cannot_be_read_says_why(read, content, message):
    with pytest.raises(EduError, match=message):
        read("a.eml", content)


VTT = """WEBVTT - a talk

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.500 align:left
<v Ann>We stayed at <i>home</i>

NOTE Check this.

00:02.500 --> 00:04.000
<v Ann>because it rained
&amp; hailed.

01:00:04.250 --> 01:00:05.000
<v.loud Bob>Good.
"""


def test_cues_are_joined_and_each_edu_has_its_time(read, fast):
    talk = read("a.vtt", VTT)
    assert talk.text == "Ann: We stayed at home because it rained & hailed.\n\nBob: Good."
    (talk,) = spacy_edu.segment(fast, talk)
    times = {record["text"].split()[0]: record["start_time"] for record in talk.edu_records()}
    assert (times["Ann:"], times["because"], times["Bob:"]) == (1.0, 2.5, 3604.25)


def srt(*cues, seconds=1):
    return "\r\n".join(
        f"{n + 1}\r\n00:00:{n * seconds:02},000 --> 00:00:{n * seconds + 1:02},000\r\n{cue}\r\n"
        for n, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (srt("{\\an8}<font color=red>It is</font>", "42", "or 1 < 2."), "It is 42 or 1 < 2."),
        (srt("- Yes?\n- No,", "not now."), "Yes?\n\nNo, not now."),
        (srt(">> ANN: Yes.", "BOB: No.", "BOB: Never."), "ANN: Yes.\n\nBOB: No. Never."),
        (srt("Go.", "Remember: be quick."), "Go. Remember: be quick."),
        (srt("we went", "we went\nto town", "to town\nby bus"), "we went to town by bus"),
        (srt("No.", "No."), "No. No."),
        (srt("Wait.", "We went", "on.", seconds=9), "Wait.\n\nWe went on."),
        (srt("我们", "走了。"), "我们走了。"),
        (srt("One", "two.").replace("\r\n\r\n", "\r\n").replace(",", "."), "One two."),
    ],
)
def test_subtitles_read_as_running_text(read, content, text):
    assert read("a.srt", content).text == text


def test_a_capital_opens_a_sentence_in_captions_with_no_stops(read, fast):
    (talk,) = spacy_edu.segment(fast, read("a.srt", srt("We are in", "Oslo", "The sun is out")))
    assert units(talk) == ["We are in Oslo", "The sun is out"]


def test_subtitles_that_cannot_be_read_say_why(read):
    with pytest.raises(EduError, match=r"line 6: .* gives no times"):
        read("a.srt", srt("One", "two").replace("00:00:02,000", "soon"))
    with pytest.raises(EduError, match="has no subtitles"):
        read("a.srt", "Just some text.")


def zipped(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, "<a/>")
    return file.getvalue()


def old_office(stream):
    return b"\xd0\xcf\x11\xe0" + bytes(508) + stream.encode("utf-16-le")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", old_office("WordDocument"), r"old Word file \(.doc\).*Save it as .docx"),
        ("a.docx", old_office("WordDocument"), r"old Word file \(.doc\)"),
        ("a.docx", old_office("EncryptedPackage"), "locked with a password"),
        ("a.msg", old_office("__substg1.0_0037001F"), "Outlook message.*Save it as .eml"),
        ("a.xls", old_office("Workbook"), "old Excel file"),
        ("a.xlsx", zipped("xl/workbook.xml"), "an Excel file.*Save it as CSV"),
        ("a.pptx", zipped("ppt/presentation.xml"), "a PowerPoint file"),
        ("a.odt", zipped("content.xml"), "an OpenDocument file"),
        ("a.rtf", b"{\\rtf1 Text}", "an RTF file"),
        ("a.pdf", b"<html>Not found</html>", "is no PDF file"),
        ("a.docx", b"", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_no_reader_is_named_for_what_it_is(read, name, content, message):
    with pytest.raises(EduError, match=message):
        read(name, content)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """The folder of one report in each of the benchmark's formats."""
    folder = tmp_path_factory.mktemp("reports")
    (report,) = benchmark.reports(list(spacy_edu.read(SAMPLE / "dep")), 1)
    for extension, write in benchmark.WRITERS.items():
        write(report[:30], folder / f"report.{extension}")
    return folder


@pytest.mark.parametrize("extension", ["html", "docx", "pdf"])
def test_each_format_gives_the_edus_of_the_markdown(reports, fast, extension):
    expected, found = (benchmark.edus_of(fast, reports / f"report.{e}") for e in ("md", extension))
    assert len(expected) > 40
    assert benchmark.agreement(expected, found).prf()[2] >= (0.95 if extension == "pdf" else 0.99)


@pytest.mark.parametrize("extension", ["docx", "pdf"])
def test_word_and_pdf_are_known_by_their_bytes(reports, read, extension, monkeypatch, capsys):
    path = reports / f"report.{extension}"
    assert read("download", path.read_bytes()).text == read_one(path).text
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert main(["segment", "-", "--model", "fast", "--to", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == read_one(path).text


RUNS = st.lists(
    st.just(LINE_BREAK)
    | st.builds(
        Run,
        st.text("ab1.| \n\t\xa0\xad\0", max_size=6),
        st.sampled_from([PLAIN, INLINE_CODE, NOTE_MARK]),
        st.integers(1, 3),
    ),
    max_size=4,
)
BLOCKS = st.builds(
    FileBlock,
    st.sampled_from(KINDS[:6]),
    RUNS,
    st.integers(0, 3),
    st.sampled_from(["", "-", "1."]),
    st.lists(st.lists(RUNS, max_size=3), max_size=3),
)


@given(st.lists(BLOCKS, max_size=5))
def test_the_builder_keeps_every_letter_with_its_page(blocks):
    document = build_document("a", blocks)
    cells = ([c for row in b.rows for c in row] if b.kind == TABLE else [b.runs] for b in blocks)
    runs = [run for block_cells in cells for cell in block_cells for run in cell]
    found = [(c, document.origin_at(i)["page"]) for i, c in enumerate(document.text) if c in "ab"]
    assert found == [(c, run.page) for run in runs for c in run.text if c in "ab"]
    assert document.text == document.text.rstrip()
    assert all(not document.text[block.start].isspace() for block in document.blocks)
