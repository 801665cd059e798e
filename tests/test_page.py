import os
import shutil
import subprocess
from urllib.parse import unquote

import pytest

from spacy_edu import Document, Edu, render

TEXT = "Type <script>document.body.remove()</script> if you dare & run."
DOCUMENT = Document("<i>name", TEXT, [Edu(0, 44, 1.0), Edu(45, len(TEXT), 0.55)])
REPORT = """<script>
const units = [...document.querySelectorAll(".edu[data-n]")];
const rows = units.map(u => u.textContent + "@" + getComputedStyle(u).borderLeftStyle);
const foreign = document.querySelectorAll("i, script, link, img").length - 1;
document.documentElement.textContent = encodeURIComponent([...rows, foreign].join("\\n"));
</script>"""


def test_jupyter_gets_the_page(nlp):
    page = render(nlp("We left because it rained."))
    assert page._repr_html_() == page and ">because it rained.</span>" in page


def test_a_browser_shows_text_as_text_and_marks_doubt(tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    page = tmp_path / "page.html"
    page.write_text(render(DOCUMENT).replace("</body>", f"{REPORT}</body>"), "utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    ).split()
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [browser, *flags, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    rows = unquote(shown.partition("<html>")[2].partition("</html>")[0]).splitlines()
    assert rows == [f"{TEXT[:44]}@solid", "if you dare & run.@dotted", "0"]
