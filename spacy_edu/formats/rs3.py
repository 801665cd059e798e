"""rs3 and rs4, the XML of rstWeb and RSTTool."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from ..data.document import Document
from ..data.originals import Originals
from ..data.relations import GUM_RELATIONS
from .rs3_tree import MULTINUC, SEGMENT, Element, elements_of, relations_of, tree_from_elements
from .rst_trees import forest_of, with_tree
from .sink import Sink
from .source import Source
from .spacing import spacing_note, with_spacing
from .units import document_from_units

# Mann & Thompson (1988).
CLASSIC_RELATIONS = [
    *(
        (name, "rst")
        for name in "antithesis background circumstance concession condition elaboration "
        "enablement evaluation evidence interpretation justify motivation nonvolitional-cause "
        "nonvolitional-result otherwise purpose restatement solutionhood summary "
        "volitional-cause volitional-result".split()
    ),
    *((name, "multinuc") for name in ("contrast", "joint", "sequence")),
]
_INVENTORIES = GUM_RELATIONS, CLASSIC_RELATIONS
# Opens the comment after the root element, which other tools pass over.
_SPACING = "spacy-edu spacing"
_UNREAD = {"signal": "signals", "secedge": "secondary edges"}
_DECLARATION = re.compile(r"^(\s*)<\?xml[^>]*\?>")
# RSTTool writes an ampersand as it is.
_CDATA_OR_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class _Content:
    segments: list[tuple[str, list[str]]] = field(default_factory=list)  # id and text
    elements: list[Element] = field(default_factory=list)
    unread: dict[str, None] = field(default_factory=dict)
    relations: list[tuple[str, str]] = field(default_factory=list)
    spacing: str = ""


def declared_encoding(source: Source) -> str | None:
    """Give the encoding that the file's XML declaration names, or None."""
    found = re.match(rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)""", source.head())
    return found[1].decode() if found else None


def read(source: Source) -> Iterator[Document]:
    content = _parse(source)
    segments = content.segments
    parents = {element.id: element.parent for element in content.elements if element.parent}
    # The order in the file is the order of the text: RSTTool gives a later split a higher id.
    # Ids decide only where the tree shows that the lines were shuffled.
    if all(id_.isdecimal() and len(id_) < 10 for id_, _ in segments):
        by_id = sorted(segments, key=lambda segment: int(segment[0]))
        if by_id != segments and _gaps(by_id, parents) < _gaps(segments, parents):
            segments = by_id
    document = document_from_units(source.name, ("".join(text) for _, text in segments))
    document.originals = Originals(relations=content.relations, unread=list(content.unread))
    edus = [id_ for id_, text in segments if "".join(text).strip()]
    build = partial(tree_from_elements, content.elements, edus, set(content.relations))
    document = with_tree(document, source.place, len(edus), build)
    yield with_spacing(document, content.spacing) if content.spacing else document


def _gaps(segments: Sequence[tuple[str, object]], parents: Mapping[str, str]) -> int:
    """How many subtrees this order interrupts. In RST, each is one stretch of text."""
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


def _parse(source: Source) -> _Content:
    content = _Content()
    parser = expat.ParserCreate()
    open_tags: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if not open_tags and tag != "rst":
            raise source.fault(parser.CurrentLineNumber, f"rs3 starts with <rst>, not <{tag}>.")
        open_tags.append(tag)
        if tag == "segment":
            content.segments.append((attributes.get("id", ""), []))
        if tag in (SEGMENT, "group"):
            get = attributes.get
            kind = SEGMENT if tag == SEGMENT else get("type", "")
            content.elements.append(
                Element(get("id", ""), kind, get("parent") or None, get("relname"))
            )
        if tag in _UNREAD:
            content.unread[_UNREAD[tag]] = None
        if tag == "rel" and {"name", "type"} <= attributes.keys():
            content.relations.append((attributes["name"], attributes["type"]))

    def characters(text: str) -> None:
        if "segment" in open_tags[:4]:
            content.segments[-1][1].append(text)

    def comment(text: str) -> None:
        if text.lstrip().startswith(_SPACING):
            content.spacing = text.lstrip().removeprefix(_SPACING)

    def refuse_entity(name: str, *_: object) -> None:
        raise source.fault(
            parser.CurrentLineNumber,
            f"the entity &{name}; is not expanded. Remove it, and write its text out.",
        )

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_tags.pop()
    parser.CharacterDataHandler = characters
    parser.CommentHandler = comment
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    text = _DECLARATION.sub(r"\1", source.text().removesuffix("\x1a"))
    try:
        parser.Parse(_CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text), True)
    except expat.ExpatError as error:
        cause = f"broken XML: {expat.ErrorString(error.code)}. Mend it, or export the file again."
        raise source.fault(error.lineno, cause) from error
    return content


def read_relations(source: Source) -> list[tuple[str, str]]:
    """An inventory: another rs3 file's, or rstWeb's list of a name and a type on each line."""
    relations = []
    if source.text().lstrip().startswith("<"):
        relations = _parse(source).relations
    else:
        for number, line in source.numbered_lines():
            if line and not line.startswith("#"):
                found = re.fullmatch(r"\s*([^\s,;]+)(?:[\s,;]+(rst|multinuc))?", line, re.I)
                if found is None:
                    raise source.fault(number, f"expected a name, then rst or multinuc: {line!r}.")
                relations.append((found[1], (found[2] or "rst").lower()))
    if not relations:
        raise source.fault(1, "no relations. List one a line, such as: elaboration rst")
    return relations


def write(documents: Iterable[Document], sink: Sink) -> None:
    for document in documents:
        sink.line('<?xml version="1.0" encoding="UTF-8"?>\n<rst>\n\t<header>\n\t\t<relations>')
        tree = forest_of(document)
        relations = _inventory(document, relations_of(tree), sink)
        for name, kind in relations:
            sink.line(f"\t\t\t<rel name={quoteattr(_legal(name))} type={quoteattr(kind)}/>")
        sink.line("\t\t</relations>\n\t</header>\n\t<body>")
        units = [_legal(document.one_line(edu)) for edu in document.require_edus()]
        multinuclear = {name for name, kind in relations if kind == MULTINUC}
        for element in elements_of(tree, multinuclear) if units else ():
            sink.line(f"\t\t{_element(element, units)}")
        sink.line("\t</body>\n</rst>")
        if note := spacing_note(document, document_from_units("", units)):
            sink.line(f"<!-- {_SPACING} {note} -->")


def _inventory(
    document: Document, used: Sequence[tuple[str, str]], sink: Sink
) -> list[tuple[str, str]]:
    """The one that was asked for or read, or else one that fits. It gets all that are in use."""
    own = document.originals.relations
    if used and not set(used) <= set(own):
        own = next((known for known in _INVENTORIES if set(used) <= set(known)), own)
    return list(dict.fromkeys([*(sink.relations or own or used or CLASSIC_RELATIONS), *used]))


def _element(element: Element, units: Sequence[str]) -> str:
    link = ""
    if element.parent:
        link = f' parent="{element.parent}" relname={quoteattr(_legal(str(element.relation)))}'
    if element.kind == SEGMENT:
        return f'<segment id="{element.id}"{link}>{escape(units[int(element.id) - 1])}</segment>'
    return f'<group id="{element.id}" type="{element.kind}"{link}/>'


def _legal(text: str) -> str:
    """XML has no way to hold control characters."""
    return _NOT_IN_XML.sub("\ufffd", text)
