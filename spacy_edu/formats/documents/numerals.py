"""Writes numbers as a file shows them: as letters, Roman numerals, percentages or dates."""

import re
from contextlib import suppress
from datetime import date, timedelta

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST = 3999
_LEADING_NUMBER = re.compile(r"\s*[-+]?[0-9]{1,18}")


def numeral(number: int, style: str) -> str:
    """Write a number in the style whose first numeral is `style`: "a", "A", "i", "I" or "1"."""
    if style not in ("a", "A", "i", "I") or not 0 < number <= _LARGEST:
        return str(number)
    written = ""
    if style in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            written = chr(ord("a") + letter) + written
    else:
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            written += letters * count
    return written.upper() if style.isupper() else written


def formatted_number(number: str, format_code: str) -> str:
    """Write a cell's number as a date or a percentage, if Excel's format for it is one."""
    # Quoted words and colours in a format say nothing about its kind.
    kind = re.sub(r'"[^"]*"|\[[^][]*\]|\\.', "", format_code).lower()
    with suppress(ValueError, OverflowError):
        if re.search("[yd]", kind):  # Excel counts days
            return str(date(1899, 12, 30) + timedelta(float(number)))
        return f"{float(number) * 100:.13g}%" if "%" in kind else f"{float(number):.15g}"
    return number


def whole_number(written: str | None, default: int) -> int:
    """Read the number with which an attribute starts. It may be missing, or hold anything."""
    found = _LEADING_NUMBER.match(written or "")
    return int(found[0]) if found else default
