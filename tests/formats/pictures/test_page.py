"""The HTML page, as a browser shows it."""

import json
import os
import shutil
import subprocess
from urllib.parse import unquote

import pytest

from spacy_edu import Document, Edu, render
from spacy_edu.data.discourse import NUCLEUS, SATELLITE, SPAN, TreeBuilder
from spacy_edu.data.document import edus_from_starts

TEXT = "Type <script>document.body.remove()</script> if you dare & run."
DOCUMENT = Document("<i>name", TEXT, [Edu(0, 44, 1.0), Edu(45, len(TEXT), 0.55)])
READ_UNITS = """
const units = [...document.querySelectorAll(".edu[data-n]")];
const rows = units.map(u => u.textContent + "@" + getComputedStyle(u).borderLeftStyle);
const result = [...rows, document.querySelectorAll("i, script, link, img").length - 1];"""
USE_FOLDS = """
const shown = query => [...document.querySelectorAll(query)].filter(e => e.offsetParent);
const counts = () => [shown(".row").length, shown(".arc").length];
const result = {overview: counts()}, fold = shown(".fold:checked")[0];
result.folded = getComputedStyle(fold.parentNode.lastChild, "::before").content;
fold.focus();
result.hasFocus = document.activeElement === fold;
fold.click();
result.opened = counts();
document.querySelector(".all").click();
result.all = counts();
result.dotted = shown(".arc").filter(a => getComputedStyle(a).borderLeftStyle == "dotted").length;
result.titles = shown(".tree .rel.doubtful").map(label => label.title);"""


def in_browser(page, script, folder):
    """Open a page in chromium, run a script on it, and give the script's `result`."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    report = "document.documentElement.textContent = encodeURIComponent(JSON.stringify(result));"
    path = folder / "page.html"
    path.write_text(page.replace("</body>", f"<script>{script}{report}</script></body>"), "utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    ).split()
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [browser, *flags, f"--user-data-dir={folder / 'profile'}", path.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(unquote(shown.partition("<html>")[2].partition("</html>")[0]))


def long_document(sections):
    """Give a list of sections of ten EDUs. In each, five sentences elaborate on the first."""
    sentence = 'He said "no" that it leaks. '
    starts = [len(sentence) * i + offset for i in range(5 * sections) for offset in (0, 13)]
    text, builder, items = sentence * 5 * sections, TreeBuilder(10 * sections), []
    for section in range(sections):
        first, *others = (
            builder.join([(edu, SATELLITE, "attribution"), (edu + 1, NUCLEUS, SPAN)])
            for edu in range(10 * section, 10 * section + 10, 2)
        )
        satellites = [(other, SATELLITE, "elaboration") for other in others]
        items.append((builder.join([(first, NUCLEUS, SPAN), *satellites]), NUCLEUS, "list"))
    tree = builder.tree([builder.join(items)]).with_scores({(2, 4): 0.25, (4, 6): 0.75})
    return Document("", text, edus_from_starts(text, starts), rst_tree=tree)


def test_jupyter_gets_the_page(nlp):
    page = render(nlp("We left because it rained."))
    assert page._repr_html_() == page and ">because it rained.</span>" in page


def test_a_browser_shows_text_as_text_and_marks_doubt(tmp_path):
    rows = in_browser(render(DOCUMENT), READ_UNITS, tmp_path)
    assert rows == [f"{TEXT[:44]}@solid", "if you dare & run.@dotted", 0]


def test_a_long_tree_opens_as_an_overview_that_unfolds(tmp_path):
    assert in_browser(render(long_document(20)), USE_FOLDS, tmp_path) == {
        "overview": [30, 29],
        "folded": '"He said \\"no\\" "',
        "hasFocus": True,
        "opened": [31, 30],
        "all": [200, 199],
        "dotted": 1,
        "titles": ["link probability 0.25"],
    }


def test_a_short_tree_is_unfolded_and_needs_no_script():
    page = render(long_document(4))
    assert page.count('class="fold"') == 20
    assert not any(part in page for part in (" checked>", "<script", "show all"))


def test_a_page_explains_each_kind_of_picture_once():
    page = render([DOCUMENT, long_document(2), DOCUMENT, long_document(2)])
    assert (page.count("doubtful boundary"), page.count("doubtful link")) == (1, 1)
