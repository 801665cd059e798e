"""Parses HTML or XHTML into Lexbor's tree."""

import re
from functools import partial
from html import escape
from typing import Any

from ....errors import EduError

DEEPEST_NESTING = 2048
_FIRST_PROBE = 1 << 15
_XHTML = re.compile(r"""<\?xml|xmlns=["']http://www.w3.org/1999/xhtml""")
_EMPTY_ELEMENT = r"""<({})(?=[\s/])(?:[^<>"']|"[^"<]*"|'[^'<]*')*?/>"""
# To an HTML parser, <title/> opens a title that takes up the rest of the page.
_EMPTY_IN_HTML = re.compile(_EMPTY_ELEMENT.format("script|title|style|textarea|iframe"))
_EMPTY_IN_XHTML = re.compile(_EMPTY_ELEMENT.format(r"(?![bB][rR]\b)[\w:-]+"))
_CDATA = re.compile(r"(?<!/\*)(?<!//)<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_MATHML_PREFIX = re.compile(r"<(/?)(?:m|mml):")


def parsed(html: str, place: str) -> Any:
    """Give the tree that a browser builds for the page."""
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    # With events, a <select> takes time in the square of its options.
    parse = partial(LexborHTMLParser, options=LexborDocumentOptions.WO_EVENTS, scripting=True)
    is_xhtml = _XHTML.search(html, 0, 1000)
    if is_xhtml:
        html = _MATHML_PREFIX.sub(r"<\1", _CDATA.sub(lambda found: escape(found[1]), html))
    empty = _EMPTY_IN_XHTML if is_xhtml else _EMPTY_IN_HTML
    html = empty.sub(lambda found: f"{found[0][:-2]}></{found[1]}>", html.removesuffix("\x1a"))
    # The parser's time grows with the square of the depth, so ever longer starts are tried first.
    size = _FIRST_PROBE
    while size < len(html):
        node, depth = parse(html[:size]).root, 0
        while node := node and node.last_child:
            depth += 1
        if depth > DEEPEST_NESTING:
            raise nested_too_deep(place)
        size *= 4
    tree = parse(html)
    for template in tree.css("template[shadowrootmode]"):  # its content is shown in its place
        for fragment in template.template_fragments():
            for child in list(fragment.iter(include_text=True)):
                template.insert_child(child)
    return tree


def nested_too_deep(place: str) -> EduError:
    return EduError(
        f"{place}: its elements are nested over {DEEPEST_NESTING:,} deep. Close the tags that were "
        "left open."
    )
