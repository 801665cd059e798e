"""Shows the report of `spacy-edu evaluate` as plain text, as JSON or as an HTML page."""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from ...evaluation.differences import MISSED, SPURIOUS, BoundaryDifference, NodeDifference, NodeView
from ...evaluation.report import Report
from ...evaluation.tables import Table, aligned, confusion_labels, confusion_table

_CONFUSION_CELL_WIDTH = 4
_STYLE = """
body{font:16px/1.5 system-ui,sans-serif;max-width:66em;margin:auto;padding:.5em 1.2em;
color:#1c2430;background:#fff}
h1{font-size:1.4em;margin-bottom:0}
h2{font-size:1.15em;margin:1.6em 0 .3em}
h1,h2,h3,p,li,.nodes td{overflow-wrap:anywhere}
h3{font-size:1em}
.key{font-size:.85em;color:#505a68}
.scroll{overflow-x:auto}
table{margin:1em 0;border-collapse:collapse;font-variant-numeric:tabular-nums}
td,th{padding:.1em 0 .1em 1.3em;text-align:right}
th:first-child{text-align:left;padding-left:0}
thead th{border-bottom:1px solid #8792a2}
tbody th{font-weight:normal}
.scores th:first-child{min-width:15em}
.confusion td{padding:.2em .4em;min-width:1.4em;text-align:center;border:1px solid #e3e7ec}
.confusion th{padding:0 .6em 0 0;white-space:nowrap}
.confusion thead th+th{padding:.4em 0;font-weight:normal;text-align:center}
.confusion thead th{vertical-align:bottom}
.confusion thead span{writing-mode:vertical-rl;transform:rotate(180deg)}
.missed,.spurious,.relabelled{font-size:.75em;padding:.15em .45em;border-radius:.3em;color:#fff;
background:#b3261e;white-space:nowrap}
.spurious{background:#5b3fa8}
.relabelled{background:#8a4b00}
li{margin:.4em 0}
.nodes{width:100%;table-layout:fixed;min-width:40em}
.nodes th:first-child{width:10em}
.nodes td,.nodes th{text-align:start;vertical-align:top;padding:.5em .8em .5em 0;
border-bottom:1px solid #e3e7ec}
.N,.S{margin-top:.2em;padding:.1em .5em;border-inline-start:3px solid #35679f;background:#e2edfb}
.S{border-inline-start:3px dotted #8792a2;background:#f4f5f7}"""
_OPENING = (
    '<!DOCTYPE html>\n<html><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width,initial-scale=1">'
    f"<title>Two annotations compared</title><style>{_STYLE}</style></head><body>"
)
_AGREED_COLOUR, _CONFUSED_COLOUR = "53,103,159", "214,110,0"


def report_text(report: Report) -> str:
    """Show the tables, and then a line for each difference that the report kept."""
    parts = [aligned(table) for table in (report.table(), *report.tree_tables())]
    if (scores := report.tree_scores()).get("rst_confusion"):
        parts.append(aligned(confusion_table(scores), _CONFUSION_CELL_WIDTH))
    parts += map(aligned, report.document_tables())
    lines = []
    for name, boundaries, nodes in report.differences():
        lines += [f"{name}: {before} [{kind}] {after}" for kind, before, after in boundaries]
        for node in nodes:
            lines.append(f"{name}: {node.units()} [{node.kind}]")
            sides = ("gold", node.gold), ("predicted", node.predicted)
            lines += [f"  {side + ':':<10} {_node_line(view)}" for side, view in sides if view]
    return "\n\n".join(filter(None, [*parts, "\n".join(lines)])) + "\n"


def _node_line(node: NodeView) -> str:
    """Show a node as its relation and its two parts, each marked N or S."""
    return f"{node.relation}  {node.nuclearity[0]}[{node.left}] {node.nuclearity[1]}[{node.right}]"


def report_json(report: Report) -> str:
    """Give every score as one JSON object, with the differences if the report kept them."""
    scores = report.scores() | {"by_document": report.document_scores()}
    if report.keeps_differences:
        differences = report.differences()
        scores["differences"] = [
            {"document": name, **boundary._asdict()}
            for name, boundaries, _ in differences
            for boundary in boundaries
        ]
        if "rst" in scores:
            scores["rst_differences"] = [
                _node_record(name, node) for name, _, nodes in differences for node in nodes
            ]
    return f"{json.dumps(scores, indent=2)}\n"


def _node_record(name: str, node: NodeDifference) -> dict[str, Any]:
    sides = {"gold": node.gold, "predicted": node.predicted}
    views = {side: view and view._asdict() for side, view in sides.items()}
    return {"document": name, **node._asdict(), **views}


def report_page(report: Report, sides: tuple[str, str]) -> str:
    """Show the tables and every difference. `sides` names the gold annotation and the other."""
    gold, other = map(escape, sides)
    parts = [_OPENING, "<h1>Two annotations compared</h1>"]
    parts.append(f'<p class="key">Gold: {gold}. Predicted: {other}.</p>')
    parts += map(_table, [report.table(), *report.tree_tables(), *report.document_tables()])
    if confusion := report.tree_scores().get("rst_confusion"):
        parts.append("<h2>Relations of the shared spans</h2>")
        parts.append(f'<p class="key">Rows: {gold}. Columns: {other}.</p>')
        parts += _confusion_table(confusion)
    parts.append("<h2>Differences</h2>")
    differences = report.differences()
    key = f"{_badge(MISSED)} only in {gold} {_badge(SPURIOUS)} only in {other}."
    if any(boundaries for _, boundaries, _ in differences):
        key += f" | marks the boundaries of {gold}."
    if any(nodes for _, _, nodes in differences):
        key += ' A node joins two parts: <span class="N">nucleus</span> '
        key += '<span class="S">satellite</span>'
    parts.append(f'<p class="key">{key}</p>' if differences else "<p>None.</p>")
    for name, boundaries, nodes in differences:
        parts.append(f'<h3 dir="auto">{escape(name)}</h3>')
        parts += _boundary_list(boundaries) if boundaries else ()
        parts += _node_table(nodes, sides) if nodes else ()
    return "\n".join([*parts, "</body></html>", ""])


def _table(table: Table) -> str:
    header, *rows = ([escape(cell) for cell in row] for row in table)
    body = (
        f"<tr><th>{title}</th><td>{'</td><td>'.join(cells)}</td></tr>" for title, *cells in rows
    )
    return (
        f'<div class="scroll"><table class="scores"><thead><tr><th>{"</th><th>".join(header)}</th>'
        f"</tr></thead><tbody>{''.join(body)}</tbody></table></div>"
    )


def _confusion_table(confusion: Mapping[str, Mapping[str, int]]) -> Iterator[str]:
    """Draw the counts, each shaded by its share of its row."""
    labels = confusion_labels(confusion)
    header = "".join(f"<th><span>{escape(label)}</span></th>" for label in labels)
    yield f'<div class="scroll"><table class="confusion"><thead><tr><th></th>{header}</tr></thead>'
    for gold in labels:
        row, cells = confusion.get(gold, {}), []
        total = sum(row.values())
        for predicted in labels:
            if predicted not in row:
                cells.append("<td></td>")
                continue
            colour = _AGREED_COLOUR if predicted == gold else _CONFUSED_COLOUR
            shade = f"background:rgba({colour},{0.05 + 0.55 * row[predicted] / total:.2f})"
            title = escape(f"{gold} as {predicted}")
            cells.append(f'<td style="{shade}" title="{title}">{row[predicted]}</td>')
        yield f"<tr><th>{escape(gold)}</th>{''.join(cells)}</tr>"
    yield "</table></div>"


def _boundary_list(boundaries: Sequence[BoundaryDifference]) -> Iterator[str]:
    yield "<ul>"
    for kind, before, after in boundaries:
        yield f'<li dir="auto">{escape(before)} {_badge(kind)} {escape(after)}</li>'
    yield "</ul>"


def _node_table(nodes: Sequence[NodeDifference], sides: tuple[str, str]) -> Iterator[str]:
    """Show each node that differs in a row, with the two annotations side by side."""
    header = "".join(f"<th>{escape(title)}</th>" for title in ("node", *sides))
    yield f'<div class="scroll"><table class="nodes"><thead><tr>{header}</tr></thead>'
    for node in nodes:
        cells = f"<td>{_node(node.gold)}</td><td>{_node(node.predicted)}</td>"
        yield f"<tr><th>{node.units()}<br>{_badge(node.kind)}</th>{cells}</tr>"
    yield "</table></div>"


def _node(node: NodeView | None) -> str:
    if node is None:
        return ""
    parts = zip(node.nuclearity, (node.left, node.right), strict=True)
    shown = (f'<div class="{role}" dir="auto">{escape(text)}</div>' for role, text in parts)
    return f"<b>{escape(node.relation)}</b> {node.nuclearity}{''.join(shown)}"


def _badge(kind: str) -> str:
    return f'<span class="{kind if kind in (MISSED, SPURIOUS) else "relabelled"}">{kind}</span>'
