"""Markdown for the pages whose figures a command writes."""

from collections.abc import Iterable, Sequence

# In a docs page, all that follows this line comes from the command.
GENERATED = "<!-- The rest of this page is generated. -->"
# In a command's page, all that follows this line stays out of the manual.
DETAILS = "<!-- The manual has only the part above. -->"


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Write a Markdown table. A float gets one decimal, and large numbers get commas."""
    lines = [_line(header), "|---" * len(header) + "|", *map(_line, rows)]
    return "\n".join(lines)


def _line(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
