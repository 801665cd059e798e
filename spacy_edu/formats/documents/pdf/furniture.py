"""Leaves out a page's furniture: its number, and what several pages repeat in their margins."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..blocks import NOTE_MARK
from ..numerals import numeral
from .lines import BodyStyle, PdfLine, has_stop

# Shares of a page's height, at its top and foot: where furniture can be, and where it is likely.
_MARGIN, _OUTER_MARGIN = 0.2, 0.085
_MOST_ROWS = 3
_ROMAN = {numeral(number, "i"): number for number in range(1, 90)}
_ORNAMENTS = "-–—|·•[]() "
# What may be a page's number: "7", "vii", "A-7", "Page 7 of 9".
_FOLIO = re.compile(
    r"(?<![\w.,:/#-])(?P<name>(?:page|p\.|seite|p[aá]gina|side|стр\.):? ?)?-?(?:\w{1,2}[-–])?"
    r"(?P<number>\d{1,4}|[ivxl]{1,7})(?P<total> ?(?:/|of|von|van|di|de|sur) ?\d+)?(?!\w|[.,:/]\d)",
    re.IGNORECASE,
)


class _EdgeRow(NamedTuple):
    """The lines on one baseline near a page's edge, from left to right."""

    lines: list[PdfLine]
    is_outermost: bool

    @property
    def is_outer(self) -> bool:
        return min(self.lines[0].depth, 1 - self.lines[0].depth) < _OUTER_MARGIN

    @property
    def size(self) -> float:
        return max(line.size for line in self.lines)

    def is_title(self, body: BodyStyle) -> bool:
        is_bold = self.lines[0].is_bold and not body.is_bold and self.size >= body.size
        return self.size > 1.12 * body.size or (is_bold and not self.is_outer)


class _Folio(NamedTuple):
    """A number that may be its page's.

    rest: the other words of its line.
    shift: by how much the number is ahead of the page's place in the file.
    is_sure: whether it needs no other page to bear it out.
    """

    line: PdfLine
    rest: str
    shift: int
    is_sure: bool


class _Sightings:
    """The pages on which each thing stands at about the same height."""

    def __init__(self, things: Iterable[tuple[PdfLine, Hashable]]) -> None:
        self._pages: dict[Hashable, set[int]] = defaultdict(set)
        for line, thing in things:
            for step in (-1, 0, 1):
                self._pages[round(line.depth * 150) + step, thing].add(line.page)

    def count(self, line: PdfLine, thing: Hashable) -> int:
        return len(self._pages.get((round(line.depth * 150), thing), ()))


def without_furniture(pages: Sequence[list[PdfLine]], body: BodyStyle) -> list[list[PdfLine]]:
    """Give each page's lines, less its furniture.

    A running header that may state a fact or a title is kept the first time.
    """
    rows = [row for page in pages for top in (True, False) for row in _edge_rows(page, top, body)]
    folios = {folio.line: folio.rest for folio in _page_numbers(rows, body)}
    dropped = {line for line, rest in folios.items() if not rest}
    # Watermarks, and lines that run up the side of the page.
    rows += [
        _EdgeRow([line], is_outermost=True)
        for page in pages
        for line in page
        if line.angle and (line.size > 1.5 * body.size or not 0.15 < line.depth < 0.85)
    ]
    texts = [" ".join(sorted(folios.get(n, n.text) for n in row.lines)).strip() for row in rows]
    sightings = _Sightings((row.lines[0], text) for row, text in zip(rows, texts, strict=True))
    seen: set[str] = set()
    is_running = False  # a row is furniture only if those further out are
    for row, text in zip(rows, texts, strict=True):
        first, is_numbered = row.lines[0], any(line in folios for line in row.lines)
        is_title = row.is_title(body) and not first.angle
        is_in_margin = (row.is_outer or is_numbered) and not first.angle
        least = 2 if is_in_margin and not is_title else max(2 + is_title, len(pages) / 3)
        is_repeated = sightings.count(first, text) >= least or not text
        is_running = is_repeated and (row.is_outermost or is_running)
        may_matter = is_title or any(map(str.isdigit, text)) or not (is_in_margin or first.angle)
        if is_running and (text in seen or not may_matter):
            dropped.update(row.lines)
        seen.add(text)
        is_prose = first.text[0].islower() or has_stop(row.lines[-1])
        for line in row.lines:
            line.is_aside = is_running or is_numbered or (row.is_outer and not is_prose)
    kept = [[line for line in page if line not in dropped] for page in pages]
    return kept if any(kept) else list(pages)


def _page_numbers(rows: Sequence[_EdgeRow], body: BodyStyle) -> Iterator[_Folio]:
    """Yield the numbers that say that they are a page's, or that count the pages."""
    found = [list(_folios(row, body)) for row in rows]
    shifts = _Sightings((folio.line, folio.shift) for folios in found for folio in folios)
    sure = [[f for f in each if f.is_sure or shifts.count(f.line, f.shift) > 1] for each in found]
    # Where pages are missing, a number still stands where the others count.
    places = _Sightings((folio.line, folio.line.size) for folios in sure for folio in folios)
    for certain, possible in zip(sure, found, strict=True):
        if folios := certain or [f for f in possible if places.count(f.line, f.line.size) > 1]:
            yield min(folios, key=lambda f: (not f.is_sure, -shifts.count(f.line, f.shift)))


def _folios(row: _EdgeRow, body: BodyStyle) -> Iterator[_Folio]:
    """Yield the numbers in a row that are set as a page's number may be."""
    for line in row.lines:
        for found in _FOLIO.finditer(line.text[:300]):
            before, after = line.text[: found.start()], line.text[found.end() :]
            rest, digits = (before + after).strip(_ORNAMENTS), found["number"].lower()
            number = int(digits) if digits.isdecimal() else _ROMAN.get(digits, 0)
            shift, is_large = number - line.page, line.size > 1.12 * body.size
            is_alone = not rest and len(row.lines) == 1 and row.is_outermost and not is_large
            is_sure = found["name"] or (not shift and (is_alone or found["total"]))
            is_set_off = all(
                side[:1] in _ORNAMENTS for side in (before.strip()[::-1], after.strip())
            )
            is_in_header = (row.is_outer or row.size < body.size) and not row.is_title(body)
            # Invoices in a batch count up too, but from a high number.
            is_low = shift <= 2 or (row.size < body.size and number < 1000 and digits[0] != "0")
            is_likely = is_low and (is_set_off or (is_in_header and not (before and after)))
            if number and (is_sure or is_alone or is_likely):
                yield _Folio(line, rest, shift, bool(is_sure))


def _edge_rows(page: list[PdfLine], is_header: bool, body: BodyStyle) -> Iterator[_EdgeRow]:
    """Yield the rows at a page's top or foot that a gap parts from its text, outermost first."""
    rows: list[list[PdfLine]] = []
    upright = [line for line in page if not line.angle]
    for line in sorted(upright, key=lambda line: line.baseline, reverse=not is_header):
        if rows and line.is_level_with(rows[-1][0]):
            rows[-1].append(line)
        elif len(rows) > _MOST_ROWS + 1:
            break
        else:
            rows.append([line])
    waiting: list[_EdgeRow] = []
    for index, row in enumerate(rows[:_MOST_ROWS]):
        row.sort(key=lambda line: line.left)
        is_footnote = row[0].runs[0].style == NOTE_MARK
        depth = row[0].depth if is_header else 1 - row[0].depth
        if depth > _MARGIN or is_footnote or _is_in_table(rows[index : index + 3]):
            return
        waiting.append(_EdgeRow(row, is_outermost=not index))
        following = rows[index + 1][0] if index + 1 < len(rows) else None
        if following is None and len(waiting) > 1:  # these few rows are the page's text
            return
        gap = abs(following.baseline - row[0].baseline) / body.size if following else float("inf")
        is_other_size = following and abs(following.size - row[0].size) > 0.4
        usual = min(body.leading, 1.5)
        if gap > (1.1 * usual if is_other_size else max(1.4 * usual, 1.15 * body.leading)):
            yield from waiting
            waiting = []


def _is_in_table(rows: Sequence[list[PdfLine]]) -> bool:
    """Tell whether the first of these rows is a table's: the others have its columns and pace."""
    if any(line.rows for line in rows[0]):
        return True
    if len(rows) < 3 or min(map(len, rows)) < 2:
        return False
    first, second, third = (row[0].baseline for row in rows)
    shared = sum(any(line.overlaps(other) for other in rows[1]) for line in rows[0])
    return shared > 1 and abs(second - first) < (1.3 if shared == 2 else 1.8) * abs(third - second)
