"""Reads the parts that a Word file embeds and shows in place: pages, RTF, texts and charts."""

from email.message import Message
from importlib.util import find_spec
from typing import Any

from ....data.kinds import TABLE
from ....errors import EduError
from ..blocks import FileBlock, Run
from ..charsets import decoded, decoded_page
from ..html import html_blocks
from ..mime import content_type, parsed_message, part_text
from ..numerals import formatted_number
from ..office import office_blocks
from ..signatures import RTF_START


def embedded_blocks(data: bytes, path: str, place: str) -> list[FileBlock]:
    """Give the blocks of an embedded file. Its bytes count for more than its name."""
    if not (find_spec("selectolax") and find_spec("anydoc")):
        raise EduError(
            f"{place}: to read the file that is embedded in it, run in a clone of spacy-edu: "
            'pip install ".[documents]"'
        )
    if RTF_START.match(data):
        return office_blocks(data, place)
    if path.endswith((".mht", ".mhtml")) or data.lstrip().lower().startswith(b"mime-version"):
        parts = (part for part in parsed_message(data).walk() if not part.is_multipart())
        page = next((part for part in parts if content_type(part) == "text/html"), Message())
        if page.get_payload():
            return html_blocks(part_text(page), place)
    text = decoded_page(data)
    if "htm" in path.rpartition(".")[2] or (text.lstrip()[:1] == "<" and path[-4:] != ".txt"):
        return html_blocks(text, place)
    return [FileBlock(runs=[Run(line)]) for line in decoded(data).splitlines()]


def chart_table(chart: Any) -> FileBlock:
    """Give a table with a column for each of the chart's series, and a row for each category."""
    names, rows = [""], dict[tuple[str, str], dict[int, str]]()
    for column, series in enumerate(chart.iter("ser"), start=1):
        names.append(" ".join(series.xpath("tx//v/text()")))
        labels = _points(series, "cat|xVal")
        for index, value in (dict.fromkeys(labels, "") | _points(series, "val|yVal")).items():
            label = labels.get(index, "")
            rows.setdefault((index, label), {0: label})[column] = value
    cells = [names, *([row.get(at, "") for at in range(max(row) + 1)] for row in rows.values())]
    return FileBlock(TABLE, rows=[[[Run(c)] for c in row] for row in cells], has_header=any(names))


def _points(series: Any, path: str) -> dict[str, str]:
    """Give the texts of a series' labels or values, by their index."""
    texts: dict[str, str] = {}
    for data in series.xpath(path):
        format_code = data.findtext(".//formatCode")
        for point in data.iter("pt"):
            text, index = point.findtext("v") or "", point.get("idx")
            shown = formatted_number(text, format_code) if format_code else text
            texts[index] = f"{shown} {texts.get(index, '')}"  # a label can have several levels
    return texts
