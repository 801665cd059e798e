"""Showing the report of `spacy-edu evaluate` as plain text or as JSON."""

import json
from typing import Any

from ...evaluation.differences import NodeDifference, NodeView
from ...evaluation.report import Report
from ...evaluation.tables import aligned, confusion_table

_CONFUSION_CELL_WIDTH = 4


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
