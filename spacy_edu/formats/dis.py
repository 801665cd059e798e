"""RST-DT's bracketed discourse trees. Only the leaves are read."""

import re
from collections.abc import Iterator

from ..data.document import Document, document_from_units
from ..errors import EduError
from .source import Source

# Brackets in the text and marks such as //TT_ERR unbalance these files, so they are not counted.
_ROOT = re.compile(r"\(\s*Root\s*\(\s*(?:span\s+\d{1,9}|leaf)\s+(\d{1,9})\s*\)")
_LEAF = re.compile(r"\(\s*leaf\s+(\d{1,9})\s*\)")
_TEXT_START = re.compile(r"\(\s*text\s+_!")
_TEXT_END = re.compile(r"_!\s*\)")
_PARAGRAPH_END = "<P>"


def read(source: Source) -> Iterator[Document]:
    content = source.text()

    def fault(offset: int, cause: str) -> EduError:
        line = len(re.findall(r"\r\n?|\n", content[:offset])) + 1
        return source.fault(line, f"{cause}. Mend the file, or export it again.")

    root = _ROOT.search(content)
    if root is None:
        raise fault(0, "a .dis file starts with ( Root (span 1 N), and this one does not")
    paragraphs: list[list[str]] = [[]]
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
        paragraphs[-1].append(text.replace(_PARAGRAPH_END, " "))
        if text.endswith(_PARAGRAPH_END):
            paragraphs.append([])
        position = end.end()
    if count != int(root[1]):
        raise fault(position, f"the file ends after {count} of its {root[1]} leaves")
    yield document_from_units(source.name, paragraphs)
