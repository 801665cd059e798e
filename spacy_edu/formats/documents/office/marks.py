"""Carries through anydoc what its blocks have no place for: scripts, struck text, slide numbers.

Before anydoc parses a file, such text is put between marks. They are noncharacters, which Unicode
keeps for a program's own use.
"""

import re
from itertools import groupby

from ..blocks import LOWERED, RAISED, Run, text_of
from ..builder import LINE_BREAK

START, TEXT, END = "\ufdd0", "\ufdd1", "\ufdd2"
_MARKED = re.compile(rf"{START}([\^_]?)(~?)(\d{{0,9}}){TEXT}([^{START}{END}]*)|[{START}{END}]")
_SIGNS = {RAISED: "^", LOWERED: "_"}
_STYLES = {sign: style for style, sign in _SIGNS.items()}


def marked(text: str, script: str = "", is_struck: bool = False, page: int | None = None) -> str:
    """Put text between marks that say how it is shown. `script` is RAISED, LOWERED or ""."""
    signs = f"{_SIGNS.get(script, '')}{'~' * is_struck}{page or ''}"
    return f"{START}{signs}{TEXT}{text}{END}" if signs and text.strip() else text


def marked_runs(runs: list[Run]) -> list[Run]:
    """Cut runs at their marks, and give each piece what its marks say."""
    if not any(START in run.text or END in run.text for run in runs):
        return runs
    pieces: list[Run] = []
    # anydoc may cut a run anywhere, even between two marks.
    for look, group in groupby(runs, lambda r: r if r == LINE_BREAK else r._replace(text="")):
        if look == LINE_BREAK:
            pieces += group
            continue
        whole, position = look._replace(text=text_of(group)), 0
        for found in _MARKED.finditer(whole.text):
            script, struck, page, text = found.groups("")
            style, is_struck = _STYLES.get(script, whole.style), whole.is_struck or bool(struck)
            pieces.append(whole._replace(text=whole.text[position : found.start()]))
            pieces.append(Run(text, style, int(page) if page else None, is_struck=is_struck))
            position = found.end()
        pieces.append(whole._replace(text=whole.text[position:]))
    return pieces
