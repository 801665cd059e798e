"""rs3 and rs4, the XML formats of the annotation tools rstWeb and RSTTool."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from xml.sax.saxutils import escape, quoteattr

from ...data.discourse import DiscourseTree
from ...data.document import Document
from ...data.originals import Originals
from ...data.relations import GUM_RELATIONS
from ...errors import warn
from ..sink import Sink
from ..source import Source
from .rs3_tree import (
    MULTINUC,
    RST,
    SCHEMA,
    SEGMENT,
    Element,
    ElementNodes,
    elements_of,
    first_misread_node,
    relations_of,
    tree_from_elements,
)
from .rs3_xml import SPACING_COMMENT, Content, declared_encoding, read_xml
from .rs4_signals import signal_elements, signal_types, tokens_by_edu, with_signals
from .rst_trees import forest_of, with_tree
from .spacing import spacing_note, with_spacing
from .units import document_from_units

__all__ = ["CLASSIC_RELATIONS", "declared_encoding", "read", "read_relations", "write", "write_rs4"]

# Mann & Thompson (1988).
CLASSIC_RELATIONS = [
    *(
        (name, RST)
        for name in "antithesis background circumstance concession condition elaboration "
        "enablement evaluation evidence interpretation justify motivation nonvolitional-cause "
        "nonvolitional-result otherwise purpose restatement solutionhood summary "
        "volitional-cause volitional-result".split()
    ),
    *((name, MULTINUC) for name in ("contrast", "joint", "sequence")),
]
_KNOWN_INVENTORIES = GUM_RELATIONS, CLASSIC_RELATIONS
# RSTTool ignores the XML declaration. Without <encoding>, it takes the system's code page.
_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<rst>
\t<header>
\t\t<encoding name="utf-8"/>
\t\t<relations>"""
_RELATION_LINE = re.compile(r"\s*([^\s,;]+)(?:[\s,;]+(rst|multinuc))?", re.IGNORECASE)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read(source: Source) -> Iterator[Document]:
    """Read the file's one document, with its EDUs, discourse tree, signals and relations."""
    content = read_xml(source)
    segments = _segments_in_text_order(content)
    document = document_from_units(source.name, (text for _, text in segments))
    document.originals = Originals(
        relations=_inventory_in(content), signal_types=content.signal_types
    )
    edu_ids = [id_ for id_, text in segments if text.strip()]
    nodes: dict[str, ElementNodes] = {}
    build = partial(tree_from_elements, content.elements, edu_ids, content.relations, nodes)
    document = with_tree(document, source.place, len(edu_ids), build)
    if content.spacing_note:
        document = with_spacing(document, content.spacing_note)
    yield with_signals(document, content, [text for _, text in segments if text.strip()], nodes)


def _segments_in_text_order(content: Content) -> list[tuple[str, str]]:
    """Give each segment's id and text.

    The order in the file is normally the order of the text, since RSTTool gives a later split a
    higher id. Ids decide only where the tree shows that the lines were shuffled.
    """
    segments = [(id_, "".join(parts)) for id_, parts in content.segments]
    if not all(id_.isdecimal() and len(id_) < 10 for id_, _ in segments):
        return segments
    by_id = sorted(segments, key=lambda segment: int(segment[0]))
    if by_id == segments:
        return segments
    parents = {element.id: element.parent for element in content.elements if element.parent}
    return min(segments, by_id, key=lambda order: _interrupted_subtrees(order, parents))


def _interrupted_subtrees(segments: Sequence[tuple[str, str]], parents: Mapping[str, str]) -> int:
    """Count the subtrees whose segments are not adjacent in this order. A valid order has none."""
    # For each node: the first and the last position under it, and how many there are.
    under = {node: (position, position, 1) for position, (node, _) in enumerate(segments)}
    waiting = Counter(parents.values())
    ready = [node for node in {*under, *parents} if not waiting[node]]
    while ready:
        node = ready.pop()
        if (parent := parents.get(node)) is None:
            continue
        if node in under:
            first, last, count = under[node]
            before = under.get(parent, (first, last, 0))
            under[parent] = min(first, before[0]), max(last, before[1]), count + before[2]
        waiting[parent] -= 1
        ready += [parent] * (not waiting[parent])
    return sum(last - first + 1 != count for first, last, count in under.values())


def _inventory_in(content: Content) -> list[tuple[str, str]]:
    """List the declared relations, less the parts of schemas, which we never write as such."""
    return [(name, kind) for name, kind in content.relations if kind != SCHEMA]


def read_relations(source: Source) -> list[tuple[str, str]]:
    """Read an inventory of relations: an rs3 file's header, or a name and a type on each line."""
    relations = []
    if source.text().lstrip().startswith("<"):
        relations = _inventory_in(read_xml(source))
    else:
        for number, line in source.numbered_lines():
            if line and not line.startswith("#"):
                if (found := _RELATION_LINE.fullmatch(line)) is None:
                    raise source.fault(number, f"expected a name, then rst or multinuc: {line!r}.")
                relations.append((found[1], (found[2] or RST).lower()))
    if not relations:
        raise source.fault(1, "no relations. List one a line, such as: elaboration rst")
    return relations


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write each document as rs3, which has no signals or secondary edges."""
    for document in documents:
        document = replace(document, originals=replace(document.originals, signal_types=()))
        _write(document, DiscourseTree(forest_of(document).nodes), sink)


def write_rs4(documents: Iterable[Document], sink: Sink) -> None:
    """Write each document as rs4."""
    for document in documents:
        _write(document, forest_of(document), sink)


def _write(document: Document, forest: DiscourseTree, sink: Sink) -> None:
    """Write one file. Warn of a node whose role the format cannot express."""
    relations = _inventory_for(document, relations_of(forest), sink)
    declared = {name for name, _ in relations}
    relations += sorted(
        {(e.relation, RST) for e in forest.secondary_edges if e.relation not in declared}
    )
    sink.line(_OPENING)
    for name, kind in relations:
        sink.line(f"\t\t\t<rel name={quoteattr(_legal(name))} type={quoteattr(kind)}/>")
    sink.line("\t\t</relations>")
    _write_list("sigtypes", "sig", signal_types(document, forest), sink)
    sink.line("\t</header>\n\t<body>")
    tokens = tokens_by_edu(document, forest)
    units = [_legal(" ".join(document.text[a:b] for a, b in edu)) for edu in tokens]
    multinuclear = {name.lower() for name, kind in relations if kind == MULTINUC}
    elements = elements_of(forest, multinuclear) if units else []
    for element in elements:
        sink.line(f"\t\t{_element_xml(element, units)}")
    edges, signals = signal_elements(forest, [token for edu in tokens for token in edu])
    _write_list("secedges", "secedge", edges, sink)
    _write_list("signals", "signal", signals, sink)
    sink.line("\t</body>\n</rst>")
    if note := spacing_note(document, document_from_units("", units)):
        sink.line(f"<!-- {SPACING_COMMENT} {note} -->")
    if node := first_misread_node(forest, elements, relations):
        warn(
            f"{document.place or document.name}: rs3 cannot say that units {node.start + 1} "
            f"to {node.end} are a {node.nuclearity} with the relation {node.relation!r}, so "
            "the tree will read back changed. Rename that relation, or write jsonl or dis."
        )


def _write_list(outer: str, tag: str, items: Sequence[Mapping[str, str]], sink: Sink) -> None:
    """Write an element that holds an empty element for each item, unless there is no item."""
    if items:
        sink.line(f"\t\t<{outer}>")
        for item in items:
            pairs = (f"{name}={quoteattr(_legal(value))}" for name, value in item.items())
            sink.line(f"\t\t\t<{tag} {' '.join(pairs)}/>")
        sink.line(f"\t\t</{outer}>")


def _inventory_for(
    document: Document, used: Sequence[tuple[str, str]], sink: Sink
) -> list[tuple[str, str]]:
    """Choose the relations to declare. They always include those that the tree uses.

    The user's choice comes first. Next is the document's inventory, which is that of its rs3 file
    or of the parser that made its tree. Last is a known inventory that fits the tree.
    """
    inventory = document.originals.relations
    if not set(used) <= set(inventory):
        fitting = (known for known in _KNOWN_INVENTORIES if set(used) <= set(known))
        inventory = next(fitting, inventory)
    return list(dict.fromkeys([*(sink.relations or inventory or used or CLASSIC_RELATIONS), *used]))


def _element_xml(element: Element, units: Sequence[str]) -> str:
    link = ""
    if element.parent:
        link = f' parent="{element.parent}" relname={quoteattr(_legal(str(element.relation)))}'
    if element.kind == SEGMENT:
        return f'<segment id="{element.id}"{link}>{escape(units[int(element.id) - 1])}</segment>'
    return f'<group id="{element.id}" type="{element.kind}"{link}/>'


def _legal(text: str) -> str:
    """Replace the control characters that XML cannot hold with U+FFFD."""
    return _NOT_IN_XML.sub("\ufffd", text)
