"""The columns of a table that has a row for each EDU, and how their cells hold values.

Five columns hold a discourse tree. An EDU's `head` is the EDU that it depends on, as
rst/dependencies.py defines it. Its `relation`, `nuclearity` and `relation_score` are those of its
attaching node: the highest node whose most nuclear EDU it is. Its `depth` is that of its leaf.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ...data.discourse import NUCLEUS, SATELLITE, DiscourseTree, TreeFault
from ...rst.dependencies import Link, heads_of, links_of, tree_from_links

COLUMNS = (
    *("document", "row", "edu", "text"),
    *("start_char", "end_char", "score", "sentence", "paragraph"),
)
ORIGIN_COLUMNS = "page", "start_time"
TREE_COLUMNS = "head", "relation", "nuclearity", "depth", "relation_score"
# A spreadsheet runs a cell that starts so. An apostrophe keeps it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")
# pandas writes a column of whole numbers that has a gap as 1.0, 2.0 and so on.
_WHOLE_NUMBER = re.compile(r"([0-9]{1,12})(?:[.,]0+)?")


def guarded(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    """Undo `guarded`."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def whole_number(cell: str) -> int | None:
    """Read a cell as a whole number, or give None if it holds none."""
    return int(found[1]) if (found := _WHOLE_NUMBER.fullmatch(cell.strip())) else None


def number(cell: str) -> float | None:
    """Read a cell as a number with a decimal point or comma, or give None if it holds none."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None


def tree_cells(tree: DiscourseTree) -> list[dict[str, Any]]:
    """Give each EDU's values for the tree's columns."""
    depths = [depth for depth, below in zip(tree.depths, tree.children, strict=True) if not below]
    rows = []
    for link, index, depth in zip(links_of(tree), _attaching_nodes(tree), depths, strict=True):
        node, score = tree.nodes[index], tree.score(index)
        values = link.head, node.relation, node.nuclearity, depth, score and round(score, 4)
        rows.append(dict(zip(TREE_COLUMNS, values, strict=True)))
    return rows


def tree_from_cells(rows: Sequence[Mapping[str, str]]) -> DiscourseTree | None:
    """Rebuild the discourse tree from a document's rows. Give None if no EDU has a head."""
    if not any(row["head"].strip() for row in rows):
        return None
    index_of = {whole_number(row["edu"]): index for index, row in enumerate(rows)}
    links = [_link(row, index_of) for row in rows]
    depths = [whole_number(row["depth"]) or 0 for row in rows]
    tree = tree_from_links(_with_order(links, depths))
    if tree is None:
        return None
    scores = (number(row["relation_score"]) for row in rows)
    return tree.with_scores(
        {
            tree.nodes[index][:2]: score
            for index, score in zip(_attaching_nodes(tree), scores, strict=True)
            if score is not None and 0 <= score <= 1
        }
    )


def _attaching_nodes(tree: DiscourseTree) -> list[int]:
    """Find for each EDU the highest node whose most nuclear EDU it is."""
    highest = {head: index for index, head in reversed(list(enumerate(heads_of(tree))))}
    return [highest[edu] for edu in range(tree.edu_count)]


def _link(row: Mapping[str, str], index_of: Mapping[int | None, int]) -> Link:
    if not row["head"].strip():
        return Link()
    head, nuclearity = whole_number(row["head"]), row["nuclearity"].strip().lower()
    if head is None or head not in index_of:
        raise TreeFault(f"EDU {row['edu']} names a head, {row['head']}, that is no EDU")
    if nuclearity not in (NUCLEUS, SATELLITE):
        raise TreeFault(f"the nuclearity of EDU {row['edu']} is neither nucleus nor satellite")
    return Link(index_of[head], row["relation"].strip(), nuclearity == NUCLEUS)


def _with_order(links: Sequence[Link], leaf_depths: Sequence[int]) -> list[Link]:
    """Work out from the leaves' depths in which order each head's dependants attach.

    An EDU heads one more node for each depth at which its dependants attach. So its attaching
    node lies that many levels above its leaf, and the deeper a dependant attaches, the sooner.
    """
    dependants: dict[int | None, list[int]] = defaultdict(list)
    for edu, link in enumerate(links):
        dependants[link.head].append(edu)
    from_the_top = list(dependants[None])
    for edu in from_the_top:
        from_the_top += dependants[edu]
    depths = list(leaf_depths)
    for edu in reversed(from_the_top):
        depths[edu] -= len({depths[dependant] for dependant in dependants[edu]})
    return [link._replace(order=-depth) for link, depth in zip(links, depths, strict=True)]
