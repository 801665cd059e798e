"""Spells out in plain text what a file shows by the position or the look of its letters.

Without this, 10³ would be read as 103, and a price that is struck out as one that holds.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from .blocks import LOWERED, NOTE_MARK, PLAIN, RAISED, Run, text_of

_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_LOWERED = str.maketrans("0123456789+-−–()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎")
_NUMBERS = re.compile(r"[-−–+(]?[0-9]+[-−–+)]?(?:[,–-] ?[0-9]+)*|[-−–+]")
_CITATION = re.compile(r"(?:\[[^\[\]]{1,30}\],? ?)+|[*∗†‡§]{1,3}")
# Raised letters that are part of their word, as in 1st, 2ème, Mme and BrandTM.
_ENDING = re.compile(r"st|nd|rd|th|[eè]re?s?|res?|i?[eè]mes?|mes?|lles?|nde|s?te|de|tm|sm", re.I)
_TERM = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]+|.|\([^()]*\)")
_SLASHES = ("/", "⁄", "∕")


def checkbox(is_ticked: bool) -> Run:
    """Give the sign for a checkbox or a radio button."""
    return Run(" ☒ " if is_ticked else " ☐ ")


def grouped(term: str) -> str:
    """Put a part of a formula in brackets, unless it is a single number, name or sign."""
    term = term.strip()
    return term if not term or _TERM.fullmatch(term) else f"({term})"


def superscript(text: str, following: str = "") -> Run:
    """Write raised text so that it stays apart from its neighbours: 10³, 2^n, e^(x+1)."""
    raised = text.strip()
    if _NUMBERS.fullmatch(raised):
        return Run(text.translate(_RAISED), NOTE_MARK)
    if _CITATION.fullmatch(raised):
        return Run(text, NOTE_MARK)
    return Run(text if _ENDING.fullmatch(raised) else _after_sign("^", text, following))


def subscript(text: str, following: str = "") -> Run:
    """Write lowered text so that it stays apart from its neighbours: H₂O, x_i, a_(n+1)."""
    if _NUMBERS.fullmatch(text.strip()):
        return Run(text.translate(_LOWERED))
    return Run(_after_sign("_", text, following))


def spelt_out(runs: Sequence[Run]) -> Sequence[Run]:
    """Rewrite the runs that are raised, lowered or struck out, so that their text shows it."""
    if not any(run.is_struck or run.style in (RAISED, LOWERED) for run in runs):
        return runs
    spelt: list[Run] = []
    for is_struck, group in groupby(_with_scripts(runs), lambda run: run.is_struck):
        stretch = list(group)
        text = text_of(stretch)
        if is_struck and (words := text.strip()):
            stretch = [stretch[0]._replace(text=text.replace(words, f"~~{words}~~"), style=PLAIN)]
        spelt += (run._replace(is_struck=False) for run in stretch) if is_struck else stretch
    return spelt


def _after_sign(sign: str, text: str, following: str) -> str:
    script = text.strip()
    if not any(map(str.isalnum, script)):  # a sign such as ® or °
        return text
    would_merge = text.endswith(script) and following[:1].isalnum()
    return text.replace(script, sign + (f"({script})" if would_merge else grouped(script)))


def _with_scripts(runs: Sequence[Run]) -> Iterator[Run]:
    # Files cut their runs anywhere, so a script is put together before it is judged.
    whole: list[Run] = []
    for (style, _), group in groupby((r for r in runs if r.text), lambda r: (r.style, r.is_struck)):
        parts = list(group)
        whole += [parts[0]._replace(text=text_of(parts))] if style in (RAISED, LOWERED) else parts
    index = 0
    while index < len(whole):
        run, ahead = whole[index], whole[index + 1 : index + 3]
        if run.style == RAISED and _is_fraction_end(ahead):
            gap = " " * (index > 0 and whole[index - 1].text[-1].isdigit())
            bottom = ahead[1].text.rstrip()
            fraction = f"{gap}{grouped(run.text)}/{grouped(bottom)}{ahead[1].text[len(bottom) :]}"
            run = run._replace(text=fraction, style=PLAIN)
            index += 2
        elif run.style in (RAISED, LOWERED):
            following = ahead[0].text if ahead and ahead[0].style not in (RAISED, LOWERED) else ""
            written = (superscript if run.style == RAISED else subscript)(run.text, following)
            run = run._replace(text=written.text, style=written.style)
        yield run
        index += 1


def _is_fraction_end(runs: Sequence[Run]) -> bool:
    """Tell whether the runs are a slash and a subscript, as in a fraction that is set by hand."""
    return len(runs) == 2 and runs[0].text.strip() in _SLASHES and runs[1].style == LOWERED
