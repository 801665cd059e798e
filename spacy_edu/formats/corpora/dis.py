"""dis, RST-DT's format of bracketed discourse trees. A forest is one tree after another."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from ...data.discourse import DiscourseTree, Node, TreeFault, checked_tree
from ...data.document import Document
from ...errors import EduError
from ..sink import Sink
from ..source import Source
from .rst_trees import escaped_relation, forest_of, unescaped_relation, with_tree
from .units import PARAGRAPH_END, document_from_units, without_entities

# Brackets in the text and marks such as //TT_ERR unbalance these files, so they are not counted.
_ROOT = re.compile(r"\(\s*Root\s*\(\s*(?:span\s+\d{1,9}|leaf)\s+(\d{1,9})\s*\)")
_LEAF = re.compile(r"\(\s*leaf\s+(\d{1,9})\s*\)")
_TEXT_START = re.compile(r"\(\s*text\s+_!")
_TEXT_END = re.compile(r"_!\s*\)")
_NODE = re.compile(
    r"\(\s*(Root|Nucleus|Satellite)\s*\(\s*(?:span|leaf)\s+(\d{1,9})(?:\s+(\d{1,9}))?\s*\)"
    r"(?:\s*\(\s*rel2par\s([^()]+))?"
)
_PART_OF_A_NODE = re.compile(r"\(\s*(?:Root|Nucleus|Satellite|span|leaf|rel2par)\b[^)]{0,30}")
# What our reader would take for an escape, for the end of a text or for a leaf.
_RESERVED_IN_TEXT = re.compile(r"&(?=#?\w+;)|(?<=_)!|\((?=\s*leaf)")
# Other readers of this format split a line at spaces and brackets.
_RESERVED_IN_RELATION = r"[\s()]|(?<=_)!"
_DEEPEST_INDENT = 40


def read(source: Source) -> Iterator[Document]:
    """Read the file's one document, with its EDUs and discourse tree. It may be empty."""
    content = source.text()
    if not content.strip():
        yield document_from_units(source.name, ())
        return

    def fault(offset: int, cause: str) -> EduError:
        line = len(re.findall(r"\r\n?|\n", content[:offset])) + 1
        return source.fault(line, f"{cause}. Mend the file, or export it again.")

    if _ROOT.search(content) is None:
        raise fault(0, "a .dis file starts with ( Root (span 1 N), and this one does not")
    units, outside_text = [], []
    count = position = 0
    while leaf := _LEAF.search(content, position):
        count += 1
        if int(leaf[1]) != count:
            raise fault(leaf.start(), f"leaf {leaf[1]} stands where leaf {count} should")
        start = _TEXT_START.search(content, leaf.end())
        end = _TEXT_END.search(content, start.end()) if start else None
        if start is None or end is None or _LEAF.search(content, leaf.end(), end.start()):
            raise fault(leaf.start(), f"leaf {count} has no (text _!..._!)")
        text = content[start.end() : end.start()].rstrip()
        ending = PARAGRAPH_END if text.endswith(PARAGRAPH_END) else ""
        units.append(f"{without_entities(text.replace(PARAGRAPH_END, ' '))} {ending}")
        outside_text.append(content[position : start.start()])
        position = end.end()
    structure = " ".join([*outside_text, content[position:]])
    if count != (last := int(_ROOT.findall(structure)[-1])):
        raise fault(position, f"the file ends after {count} of its {last} leaves")
    build = partial(_tree, structure, count)
    yield with_tree(document_from_units(source.name, units), source.place, count, build)


def _tree(structure: str, edu_count: int) -> DiscourseTree | None:
    """Build the discourse tree from the file's content, less the units' texts."""
    # A mistyped node must not be skipped, as its children would silently go to its parent.
    if stray := _PART_OF_A_NODE.search(_NODE.sub(" ", structure)):
        raise TreeFault(f"the node at {' '.join(stray[0].split())!r} is mistyped")
    return checked_tree([_node(*found) for found in _NODE.findall(structure)], edu_count)


def _node(role: str, first: str, last: str, relation: str) -> Node:
    """Make a node from the file's fields, where EDUs count from 1 and `last` is included."""
    start, end = int(first) - 1, int(last or first)
    if role == "Root":
        return Node(start, end)
    return Node(start, end, role.lower(), unescaped_relation(" ".join(relation.split())))


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write each document's discourse tree, or each EDU as a root if it has none."""
    for document in documents:
        tree, edus = forest_of(document), document.require_edus()
        paragraphs = set(document.paragraph_starts())
        open_ends: list[int] = []
        for node in tree.nodes:
            start, end = node.start, node.end
            role = f"{_indent(open_ends)}( {(node.nuclearity or 'root').title()}"
            relation = escaped_relation(node.relation, _RESERVED_IN_RELATION)
            link = f" (rel2par {relation})" if node.nuclearity else ""
            if end - start > 1:
                sink.line(f"{role} (span {start + 1} {end}){link}")
                open_ends.append(end)
                continue
            text = document.one_line(edus[start])
            text = _RESERVED_IN_TEXT.sub(lambda mark: f"&#{ord(mark[0])};", text)
            text += PARAGRAPH_END * (end < len(edus) and edus[end].start in paragraphs)
            sink.line(f"{role} (leaf {end}){link} (text _!{text}_!) )")
            while open_ends and open_ends[-1] == end:
                open_ends.pop()
                sink.line(f"{_indent(open_ends)})")


def _indent(open_ends: list[int]) -> str:
    """Indent by the depth, up to a limit, or a deep tree's file would be mostly spaces."""
    return "  " * min(len(open_ends), _DEEPEST_INDENT)
