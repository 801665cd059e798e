"""GUM's dependency trees, an EDU a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ..data.discourse import DiscourseTree, TreeFault
from ..data.document import Document
from ..data.originals import Originals
from ..rst.dependencies import Link, links_of, tree_from_links
from .rst_trees import forest_of, one_word, with_tree
from .sink import Sink
from .source import Source
from .units import document_from_units, without_entities

ID, TEXT, ORDER, FEATURES, HEAD, RELATION = 0, 1, 2, 5, 6, 7
_UNREAD = "secondary edges", "signals"  # the two columns after those, which are often empty
_SENTENCE = re.compile(r"(?:^|\|)sid=(\d+)")
_NUMBER = re.compile("[0-9]{1,9}")


def read(source: Source) -> Iterator[Document]:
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
    rows = [by_id[number] for number in sorted(by_id)]
    document = document_from_units(source.name, (without_entities(row[TEXT]) for row in rows))
    if len(document.require_edus()) == len(rows):
        sentences = (_SENTENCE.search(row[FEATURES]) for row in rows)
        document.add_details([None] * len(rows), [own and own[1] for own in sentences])
    extras = (zip(_UNREAD, row[RELATION + 1 :], strict=False) for row in rows)
    unread = {name for own in extras for name, cell in own if cell not in ("", "_")}
    document.originals = Originals(unread=sorted(unread))
    yield with_tree(document, source.place, len(rows), partial(_tree, rows))


def _tree(rows: Sequence[list[str]]) -> DiscourseTree | None:
    edus, links = {int(row[ID]): edu for edu, row in enumerate(rows)}, []
    for row in rows:
        if row[HEAD] in ("0", "_"):
            links.append(Link())
        elif _NUMBER.fullmatch(row[HEAD]) and int(row[HEAD]) in edus:
            order = int(row[ORDER]) if _NUMBER.fullmatch(row[ORDER]) else 0
            relation = re.sub("_[rm]$", "", row[RELATION])
            links.append(Link(edus[int(row[HEAD])], relation, row[RELATION][-2:] == "_m", order))
        else:
            raise TreeFault(f"unit {row[ID]} names a head, {row[HEAD]}, that is no unit")
    return tree_from_links(links)


def write(documents: Iterable[Document], sink: Sink) -> None:
    for document in documents:
        records = document.edu_records()
        links = links_of(forest_of(document)) if records else []
        for number, (record, link) in enumerate(zip(records, links, strict=True), start=1):
            text = re.sub(r"&(?=#?\w+;)", "&amp;", " ".join(record["text"].split()))
            sentence = "_" if record["sentence"] is None else f"sid={record['sentence'] + 1}"
            head, relation = 0, "ROOT"
            if link.head is not None:
                head = link.head + 1
                relation = f"{one_word(link.relation)}_{'m' if link.is_multinuclear else 'r'}"
            cells = number, text, link.order, "_", "_", sentence, head, relation, "_", "_"
            sink.line("\t".join(map(str, cells)))
