"""A discourse tree in HTML: a row for each EDU, and RST's arcs beside them.

The rows run down the page, so a long text stays readable. A grid lets the arcs follow however the
browser wraps the text: each row is two of its tracks, and an arc ends on the line between them.
"""

from collections.abc import Iterator, Sequence
from html import escape

from ..data.discourse import DiscourseTree
from ..rst.dependencies import Link, heads_of, links_of
from ..rst.summary import satellite_depths

# Browsers cap a grid's tracks. A longer tree keeps its labels, without arcs.
_MOST_ROWS = 4000
_WIDEST_GUTTER, _WIDEST_STEP, _SHADES = 190, 16, 4
STYLE = """
.spacy-edu .tree{display:grid;grid-template-columns:auto 2.6em minmax(7em,12.5em) minmax(10em,1fr);
font-size:.9em;line-height:1.35;margin:1em 0}
.spacy-edu .tree>*{box-sizing:border-box;min-width:0}
.spacy-edu .tree .row{grid-column:2/5;display:grid;grid-template-columns:subgrid;align-items:center;
padding:.25em 0;border-top:1px solid #e3e7ec}
.spacy-edu .tree.plain .row{grid-row:auto!important}
.spacy-edu .tree .row:hover,.spacy-edu .tree .row:target{background:#fdf3d7}
.spacy-edu .tree .n{font-size:.8em;text-align:center;color:#505a68}
.spacy-edu .tree .rel{font-size:.8em;color:#a13a1e;padding-inline-end:.5em}
.spacy-edu .tree .rel.multi{color:#245a9c}
.spacy-edu .tree .rel a{color:inherit;white-space:nowrap}
.spacy-edu .tree .d0{font-weight:600}
.spacy-edu .tree .d1{padding-inline-start:.7em}
.spacy-edu .tree .d2{padding-inline-start:1.4em}
.spacy-edu .tree .d3{padding-inline-start:2.1em;color:#505a68}
.spacy-edu .arc{grid-column:1;justify-self:end;position:relative;border:1.5px solid #c0522f;
border-right:0;border-radius:14px 0 0 14px}
.spacy-edu .arc.multi{border-color:#35679f;border-radius:0}
.spacy-edu .arc.up::after,.spacy-edu .arc.down::after{content:"";position:absolute;right:-5px;
border:4px solid transparent;border-left:7px solid #c0522f;border-right:0}
.spacy-edu .arc.up::after{top:-5px}
.spacy-edu .arc.down::after{bottom:-5px}
"""
KEY = (
    '<p class="key" lang="en" dir="ltr">An arrow goes from a satellite to its nucleus, and a blue '
    "bracket joins nuclei. The most nuclear units are bold, and the others indented.</p>"
)


def tree_parts(
    tree: DiscourseTree, texts: Sequence[str], anchor: str, attributes: str
) -> Iterator[str]:
    """`anchor` starts the rows' ids, and `attributes` gives the texts' language and direction."""
    links, depths = links_of(tree), satellite_depths(tree)
    extents = dict(zip(reversed(heads_of(tree)), reversed(tree.nodes), strict=True))
    has_arcs = len(texts) <= _MOST_ROWS
    yield f'<div class="tree{"" if has_arcs else " plain"}" dir="ltr">'
    for edu, (text, link) in enumerate(zip(texts, links, strict=True)):
        yield (
            f'<div class="row" id="{anchor}{edu + 1}" style="grid-row:{2 * edu + 1}/span 2">'
            f'<span class="n">{edu + 1}</span>{_label(link, extents[edu][:2], anchor)}'
            f'<span class="d{min(depths[edu], _SHADES - 1)}"{attributes}>{escape(text)}</span>'
            "</div>"
        )
    if has_arcs:
        yield from _arcs(links)
    yield "</div>"


def _label(link: Link, extent: tuple[int, int], anchor: str) -> str:
    if link.head is None:
        return '<span class="rel"></span>'
    start, end = extent
    units = f"{start + 1}–{end} " * (end - start > 1)
    head = f"{units}{'with' if link.is_multinuclear else '→'} {link.head + 1}"
    return (
        f'<span class="rel{" multi" * link.is_multinuclear}">{escape(str(link.relation))} '
        f'<a href="#{anchor}{link.head + 1}">{head}</a></span>'
    )


def _arcs(links: Sequence[Link]) -> Iterator[str]:
    arcs, last_nuclei = [], dict[tuple[int, int], int]()
    for edu, (head, _, is_multinuclear, order) in enumerate(links):
        if head is not None and is_multinuclear:
            arcs.append((last_nuclei.get((head, order), head), edu, "multi", (head, order)))
            last_nuclei[head, order] = edu
        elif head is not None:
            arcs.append((min(edu, head), max(edu, head), "up" if head < edu else "down", (edu, -1)))
    # An arc lies outside those between its ends, and a list's brackets share a line.
    levels, at_gap = dict[tuple[int, int], int](), [0] * len(links)
    extents: dict[tuple[int, int], tuple[int, int]] = {}
    for top, bottom, _, group in arcs:
        extents[group] = extents.get(group, (top, bottom))[0], bottom
    for group, (top, bottom) in sorted(extents.items(), key=lambda own: own[1][1] - own[1][0]):
        levels[group] = 1 + max(at_gap[top:bottom])
        at_gap[top:bottom] = [levels[group]] * (bottom - top)
    step = min(_WIDEST_STEP, _WIDEST_GUTTER / max(levels.values(), default=1))
    for top, bottom, kind, group in arcs:
        style = f"grid-row:{2 * top + 2}/{2 * bottom + 2};width:{4 + levels[group] * step:.0f}px"
        yield f'<div class="arc {kind}" style="{style}"></div>'
