"""Finds the elements that a page's own markup shows to be no part of its text, such as menus."""

from collections.abc import Iterator
from typing import Any

# Browsers do not show what these hold. <del> holds what an editor has removed.
UNSHOWN_TAGS = frozenset(
    "audio canvas clipPath datalist defs del desc head mask metadata meter noembed noframes "
    "noscript progress rp script style symbol title video xml".split()
)
_UNSHOWN = (
    "dialog:not([open]), [role=dialog][aria-hidden=true], object[data], pre button, "
    "[role=doc-backlink], [role=doc-pagebreak]"
)
_MENUS = (
    "nav, search, [role=navigation], [role=menu], [role=menubar], [role=search], [role=toolbar], "
    "[role=doc-toc]"
)
# A header or a footer inside one of these is not the site's.
_PARTS = frozenset(
    "article aside blockquote details dialog fieldset figure li main section td".split()
)
_LINK_SIGNS, _HEADING_LINK_SIGNS = ("¶", "🔗", "↩", "↩︎", "\uf0c1"), ("#", "§")


def left_out(tree: Any, is_whole_page: bool) -> set[int]:
    """Give the mem_id of each element to leave out. Only a whole page has a site around it."""
    elements = [
        *tree.css(_UNSHOWN),
        *_permalinks(tree),
        *(picture for _, picture in _formulas(tree)),
    ]
    menus = tree.css(_MENUS)
    if is_whole_page:
        menus += [*_site_footers(tree), *_header_menus(tree)]
    elements += (menu for menu in menus if not _holds_the_page(menu))
    return {element.mem_id for element in elements}


def always_shown(tree: Any) -> set[int]:
    """Give the mem_id of each element that is read though a style hides it.

    A click unfolds a tab or an answer, and a script shows the body once the page has loaded.
    """
    buttons = tree.css("[aria-expanded][aria-controls]:not([aria-haspopup])")
    names = {name for button in buttons for name in (button.attrs["aria-controls"] or "").split()}
    elements = tree.css("html, body, [role=tabpanel], [hidden=until-found]")
    elements += (element for element in (tree.css("[id]") if names else ()) if element.id in names)
    return {element.mem_id for element in (*elements, *(source for source, _ in _formulas(tree)))}


def _holds_the_page(menu: Any) -> bool:
    """Tell whether a menu was never closed, so that the rest of the page lies inside it."""
    return menu.css_matches("main, article") or (menu.css_matches("h1") and menu.css_matches("p"))


def _formulas(tree: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each hidden MathML formula's wrapper, with the drawing of it that stands beside it."""
    for math in tree.css("math:only-child"):
        for sibling in (math.parent.next, math.parent.prev):
            is_element = sibling and sibling.is_element_node
            if is_element and (sibling.tag == "img" or sibling.attrs.get("aria-hidden") == "true"):
                yield math.parent, sibling


def _permalinks(tree: Any) -> Iterator[Any]:
    """Yield the links that are just a sign, and lead to their own heading or back from a note."""
    for link in tree.css("a[href*='#']"):
        sign = link.text(deep=False).strip()
        if sign in _LINK_SIGNS or (
            sign in _HEADING_LINK_SIGNS and link.parent.tag in "h1 h2 h3 h4 h5 h6 dt".split()
        ):
            yield link


def _site_footers(tree: Any) -> Iterator[Any]:
    """Yield the footers of the site. Without a <main>, one in a <div> may be a post's."""
    yield from tree.css("[role=contentinfo], body > footer")
    if tree.css_matches("main, [role=main]"):
        yield from filter(_belongs_to_site, tree.css("footer"))


def _header_menus(tree: Any) -> Iterator[Any]:
    """Yield the lists in the site's header that hold nothing but links."""
    for menu in tree.css("header ul, [role=banner] ul"):
        linked = "".join(link.text() for link in menu.css("a"))
        if _belongs_to_site(menu) and "".join(linked.split()) == "".join(menu.text().split()):
            yield menu


def _belongs_to_site(element: Any) -> bool:
    """Tell whether an element lies outside every article, section or other part of the page."""
    while (element := element.parent).is_element_node:
        if element.tag in _PARTS or element.attrs.get("role") in ("main", "article", "region"):
            return False
    return True
