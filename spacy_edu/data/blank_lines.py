"""What counts as a line break, and as a blank line."""

import re
from itertools import islice

# Some Windows programs write two carriage returns before each line feed.
LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\x85\u2028]")


def has_blank_line(whitespace: str) -> bool:
    """Whether the whitespace between two words ends a paragraph."""
    return "\u2029" in whitespace or len(list(islice(LINE_BREAK.finditer(whitespace), 2))) == 2
