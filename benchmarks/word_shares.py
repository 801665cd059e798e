"""The share of an independent extractor's words that our text has, for each file in a folder.

python -m benchmarks.word_shares FOLDER [--losses]

It runs Chromium for HTML, Poppler's pdftotext for PDF, and pandoc for the office formats other
than Word. Install those that your files need.
"""

import argparse
import email.policy
import html
import json
import os
import re
import subprocess
import tempfile
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import spacy_edu

from .pages import table

_WORD = re.compile(r"[^\W\d_]+|\d+")
_MOST_SHOWN = 60
# Shows a page in a frame, and then only the frame's text. The page may load and run nothing.
_VIEWER = """<!doctype html><meta charset=utf-8><meta http-equiv=Content-Security-Policy
content="default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-viewer'">
<iframe width=1280 height=800 srcdoc="{}"></iframe>
<script nonce=viewer>onload = () => document.body.textContent =
JSON.stringify(frames[0].document.body.innerText)</script>"""
_CHROMIUM = (
    *"chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync".split(),
    *"--disable-background-networking --disable-component-update".split(),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--dump-dom",
)


def _output(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:  # as for a PDF with a password
        print(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


def _rendered(page: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        viewer = Path(folder, "viewer.html")
        viewer.write_text(_VIEWER.format(html.escape(page)), "utf-8")
        shown = _output(*_CHROMIUM, f"--user-data-dir={folder}", viewer.as_uri())
    return str(json.loads(html.unescape(shown.split("<body>")[1].split("</body>")[0])))


def _word_text(path: Path) -> str:
    from docx2python import docx2python

    with docx2python(path, duplicate_merged_cells=False) as content:
        # It marks links, pictures, notes and formulas in its text.
        marks = r"</?(?:a|latex)\b[^>]*>|----.*?----|(?:foot|end)note-?\d+\)|\\[a-zA-Z]+"
        return re.sub(marks, " ", content.text)


def _mail_text(path: Path) -> str:
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    body = message.get_body(("html", "plain"))
    text = body.get_content() if body else ""
    is_html = body and body.get_content_subtype() == "html"
    return f"{message['subject'] or ''} {_rendered(text) if is_html else text}"


def _subtitle_text(path: Path) -> str:
    import webvtt

    cues = webvtt.from_srt(str(path)) if path.suffix == ".srt" else webvtt.read(str(path))
    return html.unescape(" ".join(cue.text for cue in cues))


EXTRACTORS: dict[str, Callable[[Path], str]] = {
    ".html": lambda path: _rendered(path.read_text("utf-8", "replace")),
    ".pdf": lambda path: _output("pdftotext", path, "-"),
    ".docx": _word_text,
    ".eml": _mail_text,
    **dict.fromkeys((".vtt", ".srt"), _subtitle_text),
    **dict.fromkeys(
        (".pptx", ".xlsx", ".odt", ".rtf", ".epub"),
        lambda path: _output("pandoc", "--sandbox", "--to=plain", "--wrap=none", path),
    ),
}


def words(text: str) -> Counter[str]:
    """Count the runs of letters and of digits. Case, ligatures and raised digits are folded."""
    return Counter(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def our_text(path: Path) -> str:
    """Give our text of a file. A file that is refused has none, and its error is printed."""
    try:
        return " ".join(document.text for document in spacy_edu.read(path))
    except spacy_edu.EduError as error:
        print(error)
        return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--glob", default="*", help="measure only the files that match")
    parser.add_argument("--losses", action="store_true", help="list the words that differ")
    options = parser.parse_args()
    warnings.simplefilter("ignore", spacy_edu.EduWarning)
    counts: dict[str, Counter[str]] = {}
    paths = (path for path in options.folder.glob(options.glob) if path.suffix in EXTRACTORS)
    for path in sorted(paths, key=lambda path: (path.suffix, path.name)):
        theirs, ours = words(EXTRACTORS[path.suffix](path)), words(our_text(path))
        count = Counter(words=theirs.total(), kept=(theirs & ours).total(), files=1)
        counts[path.name] = count
        counts[f"all {path.suffix}"] = counts.pop(f"all {path.suffix}", Counter()) + count
        for label, differing in ("lost", theirs - ours), ("added", ours - theirs):
            if options.losses and differing:
                shown = (f"{word}×{n}" for word, n in differing.most_common(_MOST_SHOWN))
                print(f"{path.name}, {differing.total()} {label}:", *shown)
    rows = (
        (name, c["files"], c["words"], 100 * c["kept"] / c["words"] if c["words"] else "")
        for name, c in counts.items()
    )
    print(table(("file", "files", "their words", "% in our text"), rows))


if __name__ == "__main__":
    main()
