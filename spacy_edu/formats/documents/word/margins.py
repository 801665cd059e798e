"""Finds the headers and footers of a Word file that stand on just one page, as a letterhead does.

The others are running headers. A file does not say where its pages end, so pages are counted from
the breaks that it has, and from the amount of text.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .package import Package, is_on, setting

_MOST_CHARACTERS_ON_A_PAGE = 5000
_PAGE_NUMBER = re.compile(r"[\W\d]*(?:(?:page|of)[\W\d]*){0,2}", re.IGNORECASE)


def with_margins(package: Package) -> Iterator[Any]:
    """Yield the body's elements, with each one-page header and footer around its section."""
    sections, pages = [], Counter[str]()
    targets: dict[tuple[str, str], str] = {}  # a section keeps those that it does not replace
    has_even = is_on(setting(package.settings, "evenAndOddHeaders"))
    for elements, settings in _sections(package.body):
        for link in settings.iter("headerReference", "footerReference"):
            targets[link.tag, link.get("type", "default")] = link.get("target")
        first = "first" if is_on(setting(settings, "titlePg")) else "default"
        count = _page_count(elements) if any(targets.values()) else 0
        # Two pages of each type are enough to tell.
        types = [first, *["even" if has_even else "default", "default"] * 2][:count]
        shown = [
            [target for type_ in types if (target := targets.get((tag, type_)))]
            for tag in ("headerReference", "footerReference")
        ]
        pages.update(shown[0] + shown[1])
        sections.append((shown[0], elements, shown[1]))
    for headers, elements, footers in sections:
        yield from (_margin(package, target) for target in headers if pages[target] == 1)
        yield from elements
        yield from (_margin(package, target) for target in footers if pages[target] == 1)


def _margin(package: Package, path: str) -> Any:
    """Give a header or a footer, without any paragraph that is just the page's number."""
    part = package.part(path)
    for paragraph in part.xpath(".//p[(.//instrText|.//fldSimple/@instr)[contains(., 'PAGE')]]"):
        if _PAGE_NUMBER.fullmatch("".join(paragraph.xpath(".//t/text()"))):
            paragraph.clear()
    return part


def _sections(body: Any) -> Iterator[tuple[list[Any], Any]]:
    """Yield each section's elements and its settings, which stand in its last element."""
    ends = {}
    for settings in body.xpath("sectPr|.//pPr/sectPr"):
        ends[[settings, *settings.iterancestors()][-3]] = settings
    elements = []
    for element in body:
        elements.append(element)
        if element in ends:
            yield elements, ends[element]
            elements = []
    if elements:
        yield elements, body.makeelement("sectPr")


def _page_count(elements: list[Any]) -> int:
    """Give the fewest pages that a section can have."""
    typed = rendered = characters = 0
    for element in elements:
        for found in element.iter("t", "br", "pageBreakBefore", "lastRenderedPageBreak"):
            if found.tag == "t":
                characters += len(found.text or "")
            elif found.tag == "lastRenderedPageBreak":  # where Word last saw a page start
                rendered += characters > 0
            elif found.tag == "br":
                typed += found.get("type") == "page"
            else:
                typed += characters > 0 and is_on(found.get("val", "1"))
    return 1 + max(typed, rendered, characters // _MOST_CHARACTERS_ON_A_PAGE)
