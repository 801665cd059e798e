"""RST-DT's bracketed discourse trees. Only the leaves are read."""

import re
from collections.abc import Iterator

from ..data.document import Document
from ..errors import EduError
from .source import Source
from .units import PARAGRAPH_END, document_from_units, without_entities

# Brackets in the text and marks such as //TT_ERR unbalance these files, so they are not counted.
_ROOT = re.compile(r"\(\s*Root\s*\(\s*(?:span\s+\d{1,9}|leaf)\s+(\d{1,9})\s*\)")
_LEAF = re.compile(r"\(\s*leaf\s+(\d{1,9})\s*\)")
_TEXT_START = re.compile(r"\(\s*text\s+_!")
_TEXT_END = re.compile(r"_!\s*\)")


def read(source: Source) -> Iterator[Document]:
    content = source.text()

    def fault(offset: int, cause: str) -> EduError:
        line = len(re.findall(r"\r\n?|\n", content[:offset])) + 1
        return source.fault(line, f"{cause}. Mend the file, or export it again.")

    root = _ROOT.search(content)
    if root is None:
        raise fault(0, "a .dis file starts with ( Root (span 1 N), and this one does not")
    units = []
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
        position = end.end()
    if count != int(root[1]):
        raise fault(position, f"the file ends after {count} of its {root[1]} leaves")
    yield document_from_units(source.name, units)
