"""Finds front matter: the YAML or TOML settings between two rules at the top of a file."""

import re
from collections.abc import Sequence
from itertools import pairwise

# The start of a setting, as in `title:` or `draft =`, or TOML's `[table]`.
_SETTING = re.compile(
    r"""(?:["'][^"']+["']|[^\s:=#>*|\[-][^\s:=]*(?: [^\s:=]+){0,2}) *(?::(?!//)|=)"""
    r"|\[\[?[\w.-]+\]\]?$"
)
# A line that goes on with the setting above it: it is indented, a list's item or a closing bracket.
_CONTINUATION = re.compile(r"\s|- |[\]}]")


def front_matter_end(lines: Sequence[str]) -> int:
    """Give the number of lines that the front matter takes, or 0 if there is none."""
    fence = lines[0].strip()
    if fence not in ("---", "+++"):
        return 0
    last = next((n for n, line in enumerate(lines) if n and line in (fence, "...")), 0)
    return last + 1 if last and _are_settings(lines[1:last], is_toml=fence == "+++") else 0


def _are_settings(lines: Sequence[str], *, is_toml: bool) -> bool:
    """Tell settings from a part of the text that happens to stand between two rules."""
    # A comment looks like a heading, and so shows nothing.
    without_comments = ["" if line.startswith("#") else line for line in lines]
    openers = [line for above, line in pairwise(["", *without_comments]) if line and not above]
    if not openers or not _SETTING.match(openers[0].lstrip()):
        return False
    if is_toml:
        return True
    is_set_off = not without_comments[0] and not lines[-1]
    if is_set_off and openers[0][0].isupper():  # as in "Note: we left."
        return False
    return all(_SETTING.match(line) or _CONTINUATION.match(line) for line in openers)
