"""A discourse tree in HTML: a row for each EDU, and RST's arcs beside the rows.

The rows run down the page, so a long text stays readable. A grid lets the arcs follow however the
browser wraps the text: each row is two of its tracks, and an arc ends on the line between them.

A branch is an EDU with all the EDUs that depend on it. A checkbox folds a branch into one row, so
folding needs no script, and works in a notebook and from the keyboard.
"""

import heapq
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from ...data.discourse import SATELLITE, DiscourseTree
from ...data.document import Document
from ...data.stops import ends_with_stop
from ...rst.dependencies import Link, heads_of, links_of
from .connective_marks import ConnectiveMarks

# Browsers cap a grid's tracks. A longer tree keeps its labels, without arcs.
_MOST_ROWS = 4000
# Browsers cap the nesting of elements too. A deeper branch folds only with those around it.
_DEEPEST_FOLD = 100
# A tree with more EDUs than the first number opens as an overview of about the second.
_MOST_ROWS_UNFOLDED, _OVERVIEW_ROWS = 60, 30
_SMALLEST_OPEN_BRANCH = 8  # EDUs. In an overview, a sentence's inner links are only clutter.
_CONTEXT_EDUS, _CONTEXT_CHARACTERS = 6, 120  # of a folded row, on each side of its EDU
_WIDEST_GUTTER, _WIDEST_STEP, _SHADES = 190, 16, 4

DOUBTFUL_NODE_BELOW = 0.5
# Selects a branch whose checkbox is ticked, unless "show all" is ticked too.
_FOLDED = ".spacy-edu .folds:not(:has(>.all>:checked)) .branch:has(>.row>.fold:checked)"
STYLE = """
.spacy-edu .tree{display:grid;font-size:.9em;line-height:1.35;margin:1em 0;
grid-template-columns:auto 2.6em 3.6em minmax(7em,13em) minmax(10em,1fr)}
.spacy-edu .folds{overflow-x:auto;padding-left:2px}
.spacy-edu .tree *{box-sizing:border-box;min-width:0}
.spacy-edu .tree .branch{display:contents}
.spacy-edu .tree .row{grid-column:2/6;display:grid;grid-template-columns:subgrid;align-items:center;
padding:.25em 0;margin:0;border-top:1px solid #e3e7ec}
.spacy-edu .tree .row::before,.spacy-edu .tree .row::after{content:none}
.spacy-edu .tree.plain .row{grid-row:auto!important}
.spacy-edu .tree .row:hover,.spacy-edu .tree .row:target{background:#f1f5fb}
.spacy-edu .tree .n{font-size:.8em;text-align:center;color:#505a68}
.spacy-edu .tree .rel{grid-column:3;font-size:.8em;color:#a13a1e;margin-inline-end:.5em}
.spacy-edu .tree .rel.multi{color:#245a9c}
.spacy-edu .tree .rel a{color:inherit;white-space:nowrap}
.spacy-edu .rel.doubtful{background:#fdeecb;border-left:3px dotted #a85d00;padding:.1em .3em}
.spacy-edu .tree .d0{font-weight:600}
.spacy-edu .tree .d1{padding-inline-start:.7em}
.spacy-edu .tree .d2{padding-inline-start:1.4em}
.spacy-edu .tree .d3{padding-inline-start:2.1em;color:#505a68}
.spacy-edu .arc{grid-column:1;justify-self:end;position:relative;border:1.5px solid #c0522f;
border-right:0;border-radius:14px 0 0 14px}
.spacy-edu .arc.multi{border-color:#35679f;border-radius:0}
.spacy-edu .arc.doubtful{border-style:dotted none dotted dotted;border-width:2px}
.spacy-edu .arc.later{border-top:0}
.spacy-edu .arc.up::after,.spacy-edu .arc.down::after{content:"";position:absolute;right:-5px;
border:4px solid transparent;border-left:7px solid #c0522f;border-right:0}
.spacy-edu .arc.up::after{top:-5px}
.spacy-edu .arc.down::after{bottom:-5px}
.spacy-edu .all{font-size:.8em;cursor:pointer}
.spacy-edu .fold{appearance:none;cursor:pointer;font:inherit;font-size:.8em;color:#245a9c;
justify-self:start;width:auto;height:auto;margin:0;padding:.1em .4em;border-radius:.3em}
.spacy-edu .fold::before{content:"▾"}
.spacy-edu .fold:checked{background:#e2edfb}
.spacy-edu .fold:checked::before{content:"▸ " attr(data-size);white-space:nowrap}
.spacy-edu .fold:focus-visible{outline:2px solid #245a9c}
.spacy-edu .all:has(:checked)+.tree .fold{visibility:hidden}
FOLDED>:not(.row){display:none}
FOLDED>.row>[data-before]::before{content:attr(data-before);font-weight:400;color:#667080}
FOLDED>.row>[data-after]::after{content:attr(data-after);font-weight:400;color:#667080}
""".replace("FOLDED", _FOLDED)
KEY = (
    '<p class="key" lang="en" dir="ltr">An arrow goes from a satellite to its nucleus, and a blue '
    "bracket joins nuclei. The most nuclear units are bold, and the others indented. A "
    f'<span class="rel doubtful">doubtful link</span> has a probability below {DOUBTFUL_NODE_BELOW}'
    "; point at a label to see it. ▾ folds a subtree away, and ▸ opens it.</p>"
)


def is_doubtful(score: float | None) -> bool:
    """Tell whether a node with this score is marked as doubtful in pictures."""
    return score is not None and score < DOUBTFUL_NODE_BELOW


class _Branch(NamedTuple):
    """An EDU with all that depend on it: their range, and the score of the EDU's link."""

    start: int
    end: int
    score: float | None

    @property
    def size(self) -> int:
        return self.end - self.start


class TreeRows:
    """Draws a document's tree. `anchor` starts the rows' ids.

    `attributes` are the HTML attributes for the text's language and direction.
    """

    def __init__(
        self, document: Document, tree: DiscourseTree, anchor: str, attributes: str
    ) -> None:
        self._anchor, self._attributes = anchor, attributes
        self._texts = [document.one_line(edu) for edu in document.require_edus()]
        marked = ConnectiveMarks(document)
        self._contents = [" ".join(marked(*edu[:2]).split()) for edu in document.require_edus()]
        starts = {*document.paragraph_starts(), *(block.start for block in document.blocks or ())}
        self._opens_sentence = [
            edu.start in starts or ends_with_stop(before)
            for edu, before in zip(document.require_edus(), ["", *self._texts], strict=False)
        ]
        self._links, self._depths = links_of(tree), _satellite_depths(tree)
        self._branches: dict[int, _Branch] = {}
        self._dependants: list[list[int]] = [[] for _ in self._links]
        for index, head in enumerate(heads_of(tree)):  # an EDU's largest node comes first
            self._branches.setdefault(head, _Branch(*tree.nodes[index][:2], tree.score(index)))
        for edu, link in enumerate(self._links):
            if link.head is not None:
                self._dependants[link.head].append(edu)
        self._roots = [edu for edu, link in enumerate(self._links) if link.head is None]

    def parts(self) -> Iterator[str]:
        """Give the tree's HTML, a line at a time."""
        count, unfolded = len(self._links), self._unfolded()
        arcs = self._arcs() if count <= _MOST_ROWS else [""] * count
        yield '<div class="folds" dir="ltr">'
        if count > _MOST_ROWS_UNFOLDED:
            box = '<input type="checkbox">'
            yield f'<label class="all" lang="en">{box} show all {count:,} units</label>'
        yield f'<div class="tree{" plain" * (count > _MOST_ROWS)}">'
        # Each entry is finished HTML, or a branch's head EDU and its depth.
        pending: list[str | tuple[int, int]] = [(root, 0) for root in reversed(self._roots)]
        while pending:
            if isinstance(entry := pending.pop(), str):
                yield entry
                continue
            edu, depth = entry
            dependants, has_element = self._dependants[edu], depth <= _DEEPEST_FOLD
            folds = bool(dependants) and depth < _DEEPEST_FOLD
            inside: list[str | tuple[int, int]] = [(d, depth + 1) for d in dependants if d < edu]
            inside.append(self._row(edu, self._fold(edu, edu not in unfolded) if folds else ""))
            inside += [(dependant, depth + 1) for dependant in dependants if dependant > edu]
            if has_element:
                yield '<div class="branch">'
            if closing := arcs[edu] + "</div>" * has_element:
                pending.append(closing)
            pending += reversed(inside)
        yield "</div></div>"

    def _unfolded(self) -> set[int]:
        """Choose the branches that are open at first. In a long tree, they are the largest."""
        if len(self._links) <= _MOST_ROWS_UNFOLDED:
            return set(range(len(self._links)))
        unfolded, rows = set[int](), len(self._roots)
        queue = sorted((-self._branches[root].size, root) for root in self._roots)
        while queue:
            _, edu = heapq.heappop(queue)
            # A tree that is one long list must still show its items.
            if rows > _OVERVIEW_ROWS // 3 and rows + len(self._dependants[edu]) > _OVERVIEW_ROWS:
                continue
            if rows > _OVERVIEW_ROWS // 3 and self._branches[edu].size < _SMALLEST_OPEN_BRANCH:
                break
            unfolded.add(edu)
            rows += len(self._dependants[edu])
            for dependant in self._dependants[edu]:
                heapq.heappush(queue, (-self._branches[dependant].size, dependant))
        return unfolded

    def _fold(self, edu: int, is_folded: bool) -> str:
        branch = self._branches[edu]
        name = f"Fold units {branch.start + 1} to {branch.end}"
        return (
            f'<input type="checkbox" class="fold" data-size="{branch.size}" title="{name}" '
            f'aria-label="{name}"{" checked" * is_folded}>'
        )

    def _row(self, edu: int, fold: str) -> str:
        shade = min(self._depths[edu], _SHADES - 1)
        attributes = self._attributes + (self._rest_of_sentence(edu) if fold else "")
        return (
            f'<div class="row" id="{self._anchor}{edu + 1}" style="grid-row:{2 * edu + 1}/span 2">'
            f'<span class="n">{edu + 1}</span>{fold}{self._label(edu)}'
            f'<span class="d{shade}"{attributes}>{self._contents[edu]}</span></div>'
        )

    def _rest_of_sentence(self, edu: int) -> str:
        """Give attributes with the words around an EDU, which a folded row shows.

        Without them, "He denied that it leaks." would fold into "that it leaks."
        """
        branch, start, end = self._branches[edu], edu, edu + 1
        while start > max(branch.start, edu - _CONTEXT_EDUS) and not self._opens_sentence[start]:
            start -= 1
        while end < min(branch.end, edu + 1 + _CONTEXT_EDUS) and not self._opens_sentence[end]:
            end += 1
        before = "".join(f"{text} " for text in self._texts[start:edu])
        after = "".join(f" {text}" for text in self._texts[edu + 1 : end])
        if len(before) > _CONTEXT_CHARACTERS:
            before = f"…{before[-_CONTEXT_CHARACTERS:]}"
        if len(after) > _CONTEXT_CHARACTERS:
            after = f"{after[:_CONTEXT_CHARACTERS]}…"
        sides = (("before", before), ("after", after))
        return "".join(f' data-{side}="{escape(text)}"' for side, text in sides if text)

    def _label(self, edu: int) -> str:
        link, (start, end, score) = self._links[edu], self._branches[edu]
        if link.head is None:
            return '<span class="rel"></span>'
        units = f"{start + 1}–{end} " * (end - start > 1)
        head = f"{units}{'with' if link.is_multinuclear else '→'} {link.head + 1}"
        kind = f"rel{' multi' * link.is_multinuclear}{' doubtful' * is_doubtful(score)}"
        title = "" if score is None else f' title="link probability {score:.2f}"'
        return (
            f'<span class="{kind}"{title}>{escape(str(link.relation))} '
            f'<a href="#{self._anchor}{link.head + 1}">{head}</a></span>'
        )

    def _arcs(self) -> list[str]:
        """Give for each EDU the HTML of the arcs that come from its dependants."""
        arcs, by_head = _arcs_of(self._links), [list[str]() for _ in self._links]
        levels = _levels_of(arcs, len(self._links))
        step = min(_WIDEST_STEP, _WIDEST_GUTTER / max(levels.values(), default=1))
        for edu, head, top, bottom, kind, group in arcs:
            doubt = " doubtful" * is_doubtful(self._branches[edu].score)
            style = (
                f"grid-row:{2 * top + 2}/{2 * bottom + 2};width:{4 + levels[group] * step:.0f}px"
            )
            by_head[head].append(f'<div class="arc {kind}{doubt}" style="{style}"></div>')
        return ["".join(parts) for parts in by_head]


class _Arc(NamedTuple):
    """The line for an EDU's link to its head. The brackets of one list share a `group`."""

    edu: int
    head: int
    top: int
    bottom: int
    kind: str
    group: tuple[int, int]


def _arcs_of(links: Sequence[Link]) -> list[_Arc]:
    """Make an arrow for each satellite, and a bracket between each two neighbouring nuclei."""
    arcs, last_nuclei = [], dict[tuple[int, int], int]()
    for edu, (head, _, is_multinuclear, order) in enumerate(links):
        if head is not None and is_multinuclear:
            top = last_nuclei.get((head, order), head)
            kind = "multi" if top == head else "multi later"
            arcs.append(_Arc(edu, head, top, edu, kind, (head, order)))
            last_nuclei[head, order] = edu
        elif head is not None:
            kind = "up" if head < edu else "down"
            arcs.append(_Arc(edu, head, min(edu, head), max(edu, head), kind, (edu, -1)))
    return arcs


def _levels_of(arcs: Sequence[_Arc], row_count: int) -> dict[tuple[int, int], int]:
    """Work out how far from the rows each group lies: outside all the arcs between its ends."""
    levels, at_gap = dict[tuple[int, int], int](), [0] * row_count
    extents: dict[tuple[int, int], tuple[int, int]] = {}
    for arc in arcs:
        extents[arc.group] = extents.get(arc.group, (arc.top, arc.bottom))[0], arc.bottom
    for group in sorted(extents, key=lambda group: extents[group][1] - extents[group][0]):
        top, bottom = extents[group]
        levels[group] = 1 + max(at_gap[top:bottom])
        at_gap[top:bottom] = [levels[group]] * (bottom - top)
    return levels


def _satellite_depths(tree: DiscourseTree) -> list[int]:
    """Count for each EDU the satellites that hold it (Ono et al. 1994)."""
    depths: list[int] = []
    for node, parent in zip(tree.nodes, tree.parents, strict=True):
        depths.append((0 if parent is None else depths[parent]) + (node.nuclearity == SATELLITE))
    return [depth for depth, children in zip(depths, tree.children, strict=True) if not children]
