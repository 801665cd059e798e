"""What counts as a line break and as a blank line, and so where paragraphs start."""

import re
from itertools import islice

# Some Windows programs write two carriage returns before each line feed.
LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\x85\u2028]")
# Whitespace that may hold a blank line: two characters or more, or Unicode's paragraph separator.
_WIDE_GAP = re.compile(r"\s(?:\s+|(?<=\u2029))")


def has_blank_line(whitespace: str) -> bool:
    """Tell whether the whitespace between two words ends a paragraph."""
    return "\u2029" in whitespace or len(list(islice(LINE_BREAK.finditer(whitespace), 2))) == 2


def paragraph_starts(text: str) -> list[int]:
    """Give the offset of the text's first word, and of each word after a blank line."""
    first = len(text) - len(text.lstrip())
    gaps = _WIDE_GAP.finditer(text, first, len(text.rstrip()))
    return [first, *(gap.end() for gap in gaps if has_blank_line(gap[0]))]
