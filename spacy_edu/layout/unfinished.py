"""Finds the markup that is still open at the end of a text that will go on.

A layout flags inline code or a formula only once it is closed. Until then, a stream must wait.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..data.document import Document
from ..data.kinds import CODE
from ..data.markup import UNKNOWN_MARKUP
from .block_parser import MARKERS
from .outline import Outline

# Each is an opener, and as much as may follow it before we take it for a stray mark.
_OPEN_AT_THE_END = re.compile(
    "|".join(
        rf"(?:{opener})(?={rest}\Z)"
        for opener, rest in (
            (r"`|\\\(|\]\(", r".{0,300}"),  # code, a formula or a link's address
            (r"(?<![\w$])\$(?![\d\s$])", r".{0,80}"),
            (r"<(?=[A-Za-z]+ )", r"[^<>\n]{0,300}"),
            (r"\$\$|\\\[|\\begin\{", r"(?s:.{0,1000})"),
            (r"(?m:^) *\|", r".{0,1000}(?:\n *(?:\|.{0,1000})?)?"),  # a table shows in its next row
        )
    )
)
# A line with a fence's marks, after any indentation and markers of lists or quotations.
_FENCE_LINE = re.compile(rf"({MARKERS.pattern})(`{{3,}}|~{{3,}})(.*)")


def unclosed_markup(document: Document) -> int | None:
    """Give the offset of the first markup that may yet be closed. The layout must have run."""
    openers = list(_OPEN_AT_THE_END.finditer(document.text))
    if not openers:
        return None
    flags = Outline.from_markup(document.text, document.markup or UNKNOWN_MARKUP).flags
    return next((opener.start() for opener in openers if not flags[opener.end() - 1]), None)


class OpenFence(NamedTuple):
    """The marks that opened a block of code, and the column at which they stand."""

    marks: str
    column: int

    @classmethod
    def at_end_of(cls, text: str, structured: Callable[[str], Document]) -> "OpenFence | None":
        """Give the fence that a text's last line opens, if any. `structured` runs the layout."""
        line = _FENCE_LINE.fullmatch(text.rpartition("\n")[2])
        if line is None:
            return None
        indentation = re.sub(r"[^>\t]", " ", line[1])
        longer = f"{text}\n{indentation}x"
        block = structured(longer).block_at(len(longer) - 1)
        is_code = block is not None and block.kind == CODE
        return cls(line[2], len(line[1])) if is_code else None

    def is_closed_by(self, line: str) -> bool:
        found = _FENCE_LINE.fullmatch(line)
        if found is None or found[1].strip(" \t>") or found[3]:
            return False
        return found[2].startswith(self.marks) and len(found[1]) < self.column + 4
