"""Writes a list item's number as a letter or a Roman numeral."""

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST = 3999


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


def whole_number(written: str | None, default: int) -> int:
    """Read a number from an attribute, which may be missing or hold anything."""
    try:
        return int(written or "")
    except ValueError:
        return default
