"""Finds a page's furniture: its running header, its running footer and its number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..blocks import NOTE_MARK
from .lines import BodyStyle, PdfLine

# Shares of a page's height, at its top and foot: where furniture can be, and where it is likely.
_MARGIN, _OUTER_MARGIN = 0.2, 0.085
_MOST_ROWS = 3
_NUMBER = r"(?:\d{1,4}|[ivxl]{1,7}|[A-Z\d]{1,2}[-–]\d{1,3})"
_PAGE_NUMBER = re.compile(
    rf"\W*(?:(?i:page|p\.|seite)\s*)?{_NUMBER}(?:\s*(?:/|of|von|de|sur)\s*\d+)?\W*"
)
_NAMED_PAGE = re.compile(r"(?:^|\W\s)page \d+(?: of \d+)?(?:$|\s\W)", re.IGNORECASE)
_OUTER_NUMBERS = re.compile(r"^\d{1,4}\b(?![.)])|\b\d{1,4}$")
_DIGITS = re.compile(r"\d+")


class _Row(NamedTuple):
    """The lines on one baseline near a page's edge."""

    lines: list[PdfLine]
    is_header: bool
    is_outermost: bool
    is_apart: bool = True  # whether a gap parts it from the page's text

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def slot(self) -> tuple[bool, int]:
        """Its height on the page, roughly."""
        return self.is_header, round(self.lines[0].baseline / 4)

    def marks(self) -> set[tuple[bool, str | int]]:
        """Give what furniture shares with other pages: its words, or a count of the pages."""
        numbers = (n for line in self.lines for n in _OUTER_NUMBERS.findall(line.text))
        shifts = {(self.is_header, int(number) - self.lines[0].page) for number in numbers}
        words = sorted(_DIGITS.sub("0", self.text).casefold().split())
        return {(self.is_header, " ".join(words)), *shifts}


def without_furniture(pages: Sequence[list[PdfLine]], body: BodyStyle) -> list[list[PdfLine]]:
    """Give each page's lines, less its furniture."""
    rows = [row for page in pages for top in (True, False) for row in _edge_rows(page, top, body)]
    counts = Counter(
        (row.slot[1] + step, mark) for row in rows for mark in row.marks() for step in (-1, 0, 1)
    )
    wordings = Counter(row.text for row in rows)

    slots: dict[tuple[bool, int, float], list[tuple[_Row, bool]]] = defaultdict(list)
    for row in rows:
        size = max(line.size for line in row.lines)
        repeats = max(counts[row.slot[1], mark] for mark in row.marks())
        is_bold = row.lines[0].is_bold and size >= body.size and not _is_outer(row)
        if row.lines[0].runs[0].style == NOTE_MARK:  # a footnote
            continue
        if not row.is_apart:
            is_furniture = (
                repeats > max(2, 0.6 * len(pages)) and len(row.lines) < 3 and _is_outer(row)
            )
        elif (
            size > 1.12 * body.size or is_bold
        ):  # "Chapter 2" is a heading, though like "Chapter 1"
            is_furniture = wordings[row.text] > max(2, len(pages) / 2) and row.lines[0].page > 1
            is_furniture |= (is_bold or not row.is_header) and bool(
                _PAGE_NUMBER.fullmatch(row.text)
            )
            is_furniture |= is_bold and len(row.lines) > 1 and repeats > 1
        elif repeats > 1 and (row.is_outermost or repeats > len(pages) / 3):
            is_furniture = _is_outer(row) or repeats > len(pages) / 4 or size < body.size
        else:
            is_furniture = row.is_outermost and _looks_like_furniture(row, body, pages[0])
        slots[(*row.slot, size)].append((row, is_furniture))
    dropped: set[int] = set()
    for slot in slots.values():
        # A header that names a short section occurs only once, but it stands where the others do.
        sure = sum(is_furniture for _, is_furniture in slot)
        is_taken = sure > 1 and sure >= 0.6 * len(slot)
        dropped.update(id(line) for row, found in slot if found or is_taken for line in row.lines)
    kept = [[line for line in page if id(line) not in dropped] for page in pages]
    return kept if any(kept) else list(pages)


def _edge_rows(page: list[PdfLine], is_header: bool, body: BodyStyle) -> Iterator[_Row]:
    """Yield the rows at a page's top or foot, as far in as the last gap among the first few.

    If there is no gap, yield just the outermost row.
    """
    upright = [line for line in page if line.depth is not None]
    rows: list[list[PdfLine]] = []
    for line in sorted(upright, key=lambda line: line.baseline, reverse=not is_header):
        if rows and line.is_level_with(rows[-1][0]):
            rows[-1].append(line)
        elif len(rows) > _MOST_ROWS:
            break
        else:
            rows.append([line])
    waiting: list[_Row] = []
    is_outermost = True
    for row, following in zip(rows[:_MOST_ROWS], [*rows[1:], None], strict=False):
        if _distance_from_edge(row[0], is_header) > _MARGIN:
            break
        waiting.append(_Row(sorted(row, key=lambda line: line.left), is_header, is_outermost))
        if following is None and len(waiting) > 1:  # these few rows are the page's text
            break
        gap = abs(following[0].baseline - row[0].baseline) if following else float("inf")
        is_other_size = following and abs(following[0].size - row[0].size) > 0.4
        if gap > (1.1 if is_other_size else 1.4) * min(body.leading, 1.5) * body.size and (
            is_other_size or gap > 1.15 * body.leading * body.size
        ):
            yield from waiting
            waiting, is_outermost = [], False
    if waiting and is_outermost:
        yield waiting[0]._replace(is_apart=False)


def _distance_from_edge(line: PdfLine, is_header: bool) -> float:
    depth = line.depth or 0.0
    return depth if is_header else 1 - depth


def _is_outer(row: _Row) -> bool:
    return _distance_from_edge(row.lines[0], row.is_header) < _OUTER_MARGIN


def _looks_like_furniture(row: _Row, body: BodyStyle, first_page: list[PdfLine]) -> bool:
    """Judge a row that no other page repeats, as in a file of a page or two."""
    ends = (row.lines[0].text, row.lines[-1].text)
    if len(row.lines) <= 3 and any(map(_PAGE_NUMBER.fullmatch, ends)):
        return True
    if _NAMED_PAGE.search(row.text):
        return True
    if row.text.endswith((".", ":", ",")) or not row.text[0].isalnum() or row.text[0].islower():
        return False
    first = row.lines[0]
    if first.page > 1:
        title = " ".join(line.text for line in first_page[:6])
        if len(first.text) > 8 and first.text.casefold() in title.casefold():
            return True
        # A first page often has no header, so in a file of two pages nothing repeats it.
        is_higher = all(first.baseline < line.baseline - body.size for line in first_page)
        if is_higher and len(row.lines) > 1 and not first.is_bold:
            return True
    is_small = all(line.size < 0.95 * body.size for line in row.lines)
    return (is_small or len(row.lines) > 1) and _is_outer(row) and not row.text[0].isdigit()
