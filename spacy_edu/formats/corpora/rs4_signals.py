"""Converting between a tree's signals and secondary edges, and those of an rs4 file.

In the file, a signal names its source, which is a node or a secondary edge. It also lists its
tokens by number. Tokens are what whitespace separates, counted from 1 through all the segments.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ...data.discourse import DiscourseTree, Extent, SecondaryEdge, Signal
from ...data.document import Document
from .rs3_tree import ElementNodes, node_ids
from .rs3_xml import Content

Offsets = tuple[int, int]
_TOKEN = re.compile(r"\S+")


def with_signals(
    document: Document, content: Content, units: Sequence[str], nodes: Mapping[str, ElementNodes]
) -> Document:
    """Add the file's signals and secondary edges to the document's tree.

    `units` are the EDUs as the file spells them, and `nodes` has the nodes of each element's id.
    Whatever names a node or a token that the file lacks is noted as unread.
    """
    if not content.signals and not content.secondary_edges:
        return document
    tree = document.rst_tree
    unread: dict[str, None] = {}
    tokens = dict(_numbered_tokens(document, units)) if tree else {}
    edges = {
        edge.get("id", ""): edge
        for edge in content.secondary_edges
        if tree and edge.get("source") in nodes and edge.get("target") in nodes
    }
    if len(edges) < len(content.secondary_edges):
        unread["secondary edges that lack a node or an id"] = None
    of_nodes, of_edges = [], defaultdict(list)
    for given in content.signals:
        source, numbers = given.get("source", ""), given.get("tokens", "").replace(",", " ").split()
        if not tree or not (source in edges or source in nodes) or set(numbers) - tokens.keys():
            unread["signals that lack their node or their words"] = None
            continue
        words = tuple(tokens[number] for number in numbers)
        signal = Signal(given.get("type", ""), given.get("subtype", ""), words, given.get("status"))
        if source in edges:
            of_edges[source].append(signal)
        else:
            of_nodes.append((nodes[source].related, signal))
    secondary_edges = tuple(
        SecondaryEdge(
            nodes[edge["source"]].own,
            nodes[edge["target"]].own,
            edge.get("relname", ""),
            tuple(of_edges[id_]),
        )
        for id_, edge in edges.items()
    )
    tree = tree and replace(tree, signals=tuple(of_nodes), secondary_edges=secondary_edges)
    originals = replace(document.originals, unread=list(unread))
    return replace(document, rst_tree=tree, originals=originals)


def _numbered_tokens(document: Document, units: Sequence[str]) -> Iterator[tuple[str, Offsets]]:
    """Find each of the file's tokens in the text. A mark such as <P> is counted, and not found."""
    number = 0
    for edu, unit in zip(document.require_edus(), units, strict=True):
        position = edu.start
        for token in unit.split():
            number += 1
            if (start := document.text.find(token, position, edu.end)) >= 0:
                position = start + len(token)
                yield str(number), (start, position)


def tokens_by_edu(document: Document, tree: DiscourseTree) -> list[list[Offsets]]:
    """Cut each EDU into tokens: at whitespace, and so that a signal's word stands by itself."""
    cuts = sorted({edge for signal in tree.all_signals() for word in signal.words for edge in word})

    def parts(start: int, end: int) -> Iterator[Offsets]:
        return pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])

    return [
        [part for word in _TOKEN.finditer(document.text, *edu[:2]) for part in parts(*word.span())]
        for edu in document.require_edus()
    ]


def signal_elements(
    tree: DiscourseTree, tokens: Sequence[Offsets]
) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """Give the attributes of each <secedge>, and those of each <signal>."""
    ids: dict[Extent, str] = dict(zip((n[:2] for n in tree.nodes), node_ids(tree), strict=True))
    sourced = [(ids[extent], signal) for extent, signal in tree.signals]
    edges: dict[str, dict[str, str]] = {}
    for edge in tree.secondary_edges:
        source, target = ids[edge.source], ids[edge.target]
        id_ = f"{source}-{target}"
        id_ += f"-{len(edges)}" * (id_ in edges)
        edges[id_] = {"id": id_, "source": source, "target": target, "relname": edge.relation}
        sourced += ((id_, signal) for signal in edge.signals)
    starts, signals = [start for start, _ in tokens], []
    for source, signal in sourced:
        inside = (range(bisect_left(starts, a), bisect_left(starts, b)) for a, b in signal.words)
        numbers = ",".join(str(index + 1) for indices in inside for index in indices)
        signals.append(
            {"source": source, "type": signal.type, "subtype": signal.subtype, "tokens": numbers}
            | ({} if signal.status is None else {"status": signal.status})
        )
    return list(edges.values()), signals


def signal_types(document: Document, tree: DiscourseTree) -> list[dict[str, str]]:
    """Give the attributes of each <sig>: what the document's file declared, and what it uses."""
    used = [(signal.type, signal.subtype) for signal in tree.all_signals()]
    subtypes = defaultdict(list)
    for kind, subtype in dict.fromkeys([*document.originals.signal_types, *used]):
        subtypes[kind].append(subtype)
    return [{"type": kind, "subtypes": ";".join(names)} for kind, names in subtypes.items()]
