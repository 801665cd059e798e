"""Reads the numbers of a chart in a Word file as a table."""

from typing import Any

from ....data.kinds import TABLE
from ..blocks import FileBlock, Run
from ..numerals import formatted_number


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
