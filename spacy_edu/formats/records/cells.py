"""What the reader and the writer of tables share: the columns, and how a cell holds its value."""

import re

COLUMNS = (
    *("document", "row", "edu", "text"),
    *("start_char", "end_char", "score", "sentence", "paragraph"),
)
ORIGIN_COLUMNS = "page", "start_time"
# A spreadsheet runs a cell that starts so. An apostrophe keeps it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")
# pandas writes a column of whole numbers that has a gap as 1.0, 2.0 and so on.
_WHOLE_NUMBER = re.compile(r"([0-9]{1,12})(?:[.,]0+)?")


def guarded(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    """Undo `guarded`."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def whole_number(cell: str) -> int | None:
    """Read a cell as a whole number, or give None if it holds none."""
    return int(found[1]) if (found := _WHOLE_NUMBER.fullmatch(cell.strip())) else None


def number(cell: str) -> float | None:
    """Read a cell as a number with a decimal point or comma, or give None if it holds none."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None
