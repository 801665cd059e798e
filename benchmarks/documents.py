"""How well the readers keep a text's EDUs: the same reports as Markdown, HTML, Word and PDF.

python -m benchmarks.documents corpus/dev.spacy
"""

import argparse
import html
import json
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

import spacy_edu
from spacy_edu import Document
from spacy_edu.evaluation.measures import Confusion

from .pages import table

REPORTS = 12
_WORD = re.compile(r"\w+")


class Part(NamedTuple):
    """A block of a report. `kind` is "title", "heading", "paragraph", "bullet" or "number"."""

    kind: str
    text: str


Report = list[Part]


def reports(documents: Sequence[Document], count: int = REPORTS) -> Iterator[Report]:
    """Deal the documents' paragraphs out to reports, with headings and lists among them."""
    chance = random.Random(0)
    for number in range(count):
        texts = (
            text for document in documents[number::count] for text in document.text.split("\n\n")
        )
        paragraphs = [" ".join(text.split()) for text in texts if text.count(" ") >= 8]
        report, list_kind, items_left = [Part("title", f"Report on subject {number + 1}")], "", 0
        for index, text in enumerate(paragraphs):
            if index % 6 == 0:
                words = re.findall(r"\b[a-z]{5,}\b", text)[:3]
                report.append(Part("heading", " ".join(["Notes on", *words])))
                items_left = 0
            elif index % 6 == 2 and chance.random() < 0.6:
                list_kind, items_left = chance.choice(("bullet", "number")), 3
            report.append(Part(list_kind if items_left else "paragraph", text))
            items_left = max(0, items_left - 1)
        yield report


def _grouped(report: Report) -> Iterator[tuple[str, list[str]]]:
    """Yield each run of parts of one kind, such as a list's items."""
    for kind, parts in groupby(report, lambda part: part.kind):
        yield kind, [part.text for part in parts]


def write_markdown(report: Report, path: Path) -> None:
    marks = {"title": "# ", "heading": "## ", "paragraph": "", "bullet": "- ", "number": "{}. "}
    blocks = [
        ("\n\n" if kind == "paragraph" else "\n").join(
            marks[kind].format(number) + text for number, text in enumerate(texts, start=1)
        )
        for kind, texts in _grouped(report)
    ]
    path.write_text("\n\n".join(blocks), encoding="utf-8")


def write_html(report: Report, path: Path) -> None:
    tags = {"title": "h1", "heading": "h2", "paragraph": "p", "bullet": "li", "number": "li"}
    lists = {"bullet": "<ul>{}</ul>", "number": "<ol>{}</ol>"}
    body = "\n".join(
        lists.get(kind, "{}").format(
            "\n".join(f"<{tags[kind]}>{html.escape(text)}</{tags[kind]}>" for text in texts)
        )
        for kind, texts in _grouped(report)
    )
    path.write_text(
        '<!doctype html><meta charset="utf-8"><title>Reports</title><script>let a = 1</script>'
        '<nav><a href="/">Home</a> <a href="/all">All reports</a></nav>'
        f"<article>{body}</article><footer>All rights are reserved.</footer>",
        encoding="utf-8",
    )


def write_word(report: Report, path: Path) -> None:
    import docx

    styles = {"title": "Title", "heading": "Heading 1", "paragraph": "Normal"}
    styles |= {"bullet": "List Bullet", "number": "List Number"}
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Collected reports"
    numbering = file.part.numbering_part.element
    first_list = numbering.num_having_numId(file.styles["List Number"].element.pPr.numPr.numId.val)
    for kind, texts in _grouped(report):
        paragraphs = [file.add_paragraph(text, styles[kind]) for text in texts]
        if kind == "number":  # each list counts from 1
            new_list = numbering.add_num(first_list.abstractNumId.val)
            new_list.add_lvlOverride(0).add_startOverride(1)
            for paragraph in paragraphs:
                properties = paragraph._p.get_or_add_pPr().get_or_add_numPr()
                properties.get_or_add_numId().val = new_list.numId
    file.save(str(path))


def write_pdf(report: Report, path: Path) -> None:
    """Typeset two justified columns with Typst, with hyphenation, a header and page numbers."""
    import typst

    marks = {"title": "= ", "heading": "== ", "paragraph": "", "bullet": "- ", "number": "+ "}
    lines = [
        '#set page(columns: 2, numbering: "1", header: [Collected reports #h(1fr) Spring issue])',
        "#set text(size: 10pt, hyphenate: true)",
        "#set par(justify: true)",
        *(f"{marks[kind]}#{json.dumps(text, ensure_ascii=False)}" for kind, text in report),
    ]
    path.write_bytes(typst.compile("\n\n".join(lines).encode(), ignore_system_fonts=True))


WRITERS: dict[str, Callable[[Report, Path], None]] = {
    "md": write_markdown,
    "html": write_html,
    "docx": write_word,
    "pdf": write_pdf,
}


def edus_of(nlp: Language, path: Path) -> list[tuple[str, ...]]:
    """Give the words of each of a file's EDUs."""
    (document,) = spacy_edu.segment(nlp, spacy_edu.read(path))
    return [tuple(_WORD.findall(document.one_line(edu))) for edu in document.require_edus()]


def agreement(expected: Sequence[tuple[str, ...]], found: Sequence[tuple[str, ...]]) -> Confusion:
    """Count the EDUs that have exactly the expected words, in the expected order."""
    matcher = SequenceMatcher(None, expected, found, autojunk=False)
    same = sum(block.size for block in matcher.get_matching_blocks())
    return Confusion(same, len(found) - same, len(expected) - same)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="default")
    parser.add_argument("--keep", type=Path, help="a folder to leave the reports in")
    args = parser.parse_args()

    nlp = spacy_edu.load(args.model)
    totals = dict.fromkeys(WRITERS, Confusion())
    seconds, words = dict.fromkeys(WRITERS, 0.0), 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for number, report in enumerate(reports(list(spacy_edu.read(args.corpus))), start=1):
            words += sum(len(part.text.split()) for part in report)
            edus = {}
            for extension, write in WRITERS.items():
                write(report, path := folder / f"report{number}.{extension}")
                edus[extension] = edus_of(nlp, path)
                totals[extension] += agreement(edus["md"], edus[extension])
                start = time.process_time()
                list(spacy_edu.read(path))
                seconds[extension] += time.process_time() - start
    print(f"{words:,} words, {totals['md'].found:,} EDUs")
    rows = [
        (name, 100 * totals[name].prf()[2], int(round(words / seconds[name], -3)))
        for name in list(WRITERS)[1:]
    ]
    print(table(["format", "F1 against Markdown", "words read a second"], rows))


if __name__ == "__main__":
    main()
