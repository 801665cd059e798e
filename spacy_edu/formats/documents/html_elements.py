"""Which elements of a web page hold its content, as the page's own markup says."""

import re
from itertools import islice
from typing import Any

BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p "
    "pre section summary table td th tr ul xmp".split()
)
_LEFT_OUT_TAGS = frozenset(
    "audio canvas datalist del dialog iframe nav noembed noframes noscript object rp rt script "
    "search select style svg template textarea title video xml".split()
)
_LEFT_OUT_ROLES = frozenset(
    "banner contentinfo dialog doc-backlink doc-pagebreak doc-toc menu menubar navigation search "
    "toolbar".split()
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_PERMALINKS = ("¶", "#", "§", "🔗", "↩", "↩︎", "\uf0c1")
_MOST_NESTED_TABLES = 20


def content_roots(root: Any) -> list[Any]:
    """Give the elements to read: the page's <main> if it has one, and else all of it.

    A title that stands before <main> is read too.
    """
    # What follows a stray </html> becomes a second root.
    roots = [root, *root.itersiblings("html")]
    mains = [
        element
        for element in root.xpath("//main | //*[@role='main']")
        if not any(map(is_left_out, (element, *element.iterancestors())))
    ]
    outermost = [main for main in mains[:1] if "".join(main.itertext()).strip()]
    if not outermost or any(mains[0] not in main.iterancestors() for main in mains[1:]):
        return roots
    titles = [] if mains[0].find(".//h1") is not None else mains[0].xpath("preceding::h1[1]")
    shown = [title for title in titles if not any(map(is_left_out, title.iterancestors()))]
    return [*shown, *outermost]


def is_left_out(element: Any) -> bool:
    """Tell whether an element is a script, navigation, a footer, a control or hidden."""
    tag = element.tag
    if tag in _LEFT_OUT_TAGS:
        return True
    if tag == "footer":  # in a quotation, it names the source
        return element.getparent().tag not in ("blockquote", "figure")
    if tag == "button":  # in a heading, it holds the title of a section that folds
        return element.getparent().tag not in (*_HEADINGS, "dt")
    if tag == "ul" and next(element.iterancestors("header"), None) is not None:  # a menu
        return all(item.find(".//a") is not None for item in element)
    if not element.attrib:
        return False
    if (
        tag == "a"
        and "#" in element.get("href", "")
        and (element.text or "").strip() in _PERMALINKS
    ):
        return True
    is_hidden = (
        element.get("hidden", "until-found") != "until-found"
        or element.get("aria-hidden") == "true"
        or _HIDING_STYLE.search(element.get("style", ""))
    )
    # A formula is often hidden behind a picture of it, and a tab's text until the tab is chosen.
    if is_hidden and element.find("math") is None and element.get("role") != "tabpanel":
        return True
    return element.get("role") in _LEFT_OUT_ROLES


def is_data_table(table: Any) -> bool:
    """Tell a table of data from one that only lays out a page or a mail."""
    if table.get("role") in ("presentation", "none"):
        return False
    if next(islice(table.iterancestors("table"), _MOST_NESTED_TABLES, None), None) is not None:
        return False
    rows = table.xpath("tr | */tr")
    if any(row.find("th") is not None for row in rows):
        return True
    filled = [sum(bool("".join(cell.itertext()).strip()) for cell in row) for row in rows]
    if len(filled) > 1 and min(filled) > 1:  # a full grid
        return True
    has_blocks = next(table.iterdescendants("table", "pre", *_HEADINGS), None) is not None
    has_paragraphs = table.xpath("boolean(.//td[p[3] or br[4]])")
    return max(filled, default=0) > 1 and not has_blocks and not has_paragraphs


def formula(math: Any) -> str:
    """Give a MathML formula as text: its TeX if the page has it, and else its symbols."""
    tex = math.get("alttext") or math.findtext(".//annotation")
    return tex or " ".join("".join(math.itertext()).split())
