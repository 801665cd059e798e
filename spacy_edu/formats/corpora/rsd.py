"""rsd, GUM's format for discourse dependencies: an EDU a line, in ten columns with tabs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ...data.discourse import DiscourseTree, TreeFault
from ...data.document import Document
from ...data.originals import Originals
from ...rst.dependencies import Link, first_nucleus_relations, links_of, tree_from_links
from ..sink import Sink
from ..source import Source
from .rst_trees import escaped_relation, forest_of, unescaped_relation, with_tree
from .units import document_from_units, without_entities

ID, TEXT, ORDER, FEATURES, HEAD, RELATION = 0, 1, 2, 5, 6, 7
_UNREAD_COLUMNS = "secondary edges", "signals"  # the last two, which are often empty
_SENTENCE = re.compile(r"(?:^|\|)sid=(\d+)")
# Our feature for a list whose nuclei have different relations. The first nucleus has no link.
_FIRST_NUCLEUS = re.compile(r"(?:^|\|)first_nucleus=([^|]+)")
# A name can hold a space, except at an end of its cell.
_RESERVED_IN_RELATION = r"[^\S ]|\A | \Z|\|"
_NUMBER = re.compile("[0-9]{1,9}")


def read(source: Source) -> Iterator[Document]:
    """Read the file's one document, with its EDUs, sentences and discourse tree."""
    rows = _rows(source)
    document = document_from_units(source.name, (without_entities(row[TEXT]) for row in rows))
    if len(document.require_edus()) == len(rows):
        sentences = (_SENTENCE.search(row[FEATURES]) for row in rows)
        document.add_details([None] * len(rows), [found and found[1] for found in sentences])
    unread = {
        name
        for row in rows
        for name, cell in zip(_UNREAD_COLUMNS, row[RELATION + 1 :], strict=False)
        if cell not in ("", "_")
    }
    document.originals = Originals(unread=sorted(unread))
    yield with_tree(document, source.place, len(rows), partial(_tree, rows))


def _rows(source: Source) -> list[list[str]]:
    """Cut each line into cells, and order the lines by their units' numbers."""
    by_id: dict[int, list[str]] = {}
    for number, line in source.numbered_lines():
        if not line or line.lstrip().startswith("#"):
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) <= RELATION or not _NUMBER.fullmatch(cells[ID]) or not cells[TEXT]:
            raise source.fault(
                number, "expected a unit's number, its text and eight more columns, with tabs."
            )
        if int(cells[ID]) in by_id:
            raise source.fault(number, f"a second unit {cells[ID]}. Put one document in a file.")
        by_id[int(cells[ID])] = cells
    return [by_id[number] for number in sorted(by_id)]


def _tree(rows: Sequence[list[str]]) -> DiscourseTree | None:
    """Build the discourse tree. A relation ends in _m for a nucleus, and in _r for a satellite."""
    edu_of = {int(row[ID]): edu for edu, row in enumerate(rows)}
    links, first_relations = [], {}
    for edu, row in enumerate(rows):
        if row[HEAD] in ("0", "_"):
            links.append(Link())
            continue
        if not _NUMBER.fullmatch(row[HEAD]) or int(row[HEAD]) not in edu_of:
            raise TreeFault(f"unit {row[ID]} names a head, {row[HEAD]}, that is no unit")
        order = int(row[ORDER]) if _NUMBER.fullmatch(row[ORDER]) else 0
        relation = unescaped_relation(re.sub("_[rm]$", "", row[RELATION]))
        links.append(Link(edu_of[int(row[HEAD])], relation, row[RELATION].endswith("_m"), order))
        if found := _FIRST_NUCLEUS.search(row[FEATURES]):
            first_relations[edu] = unescaped_relation(found[1])
    return tree_from_links(links, first_relations)


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write each document's EDUs, with their heads and relations."""
    for document in documents:
        if not (records := document.edu_records()):
            continue
        forest = forest_of(document)
        first_relations = first_nucleus_relations(forest)
        for edu, (record, link) in enumerate(zip(records, links_of(forest), strict=True)):
            text = re.sub(r"&(?=#?\w+;)", "&amp;", " ".join(record["text"].split()))
            features = [] if record["sentence"] is None else [f"sid={record['sentence'] + 1}"]
            if edu in first_relations:
                name = escaped_relation(first_relations[edu], _RESERVED_IN_RELATION)
                features.append(f"first_nucleus={name}")
            head, relation = 0, "ROOT"
            if link.head is not None:
                head = link.head + 1
                relation = escaped_relation(link.relation, _RESERVED_IN_RELATION)
                relation += "_m" if link.is_multinuclear else "_r"
            cells = edu + 1, text, link.order, "_", "_", "|".join(features) or "_", head, relation
            sink.line("\t".join(map(str, [*cells, "_", "_"])))
