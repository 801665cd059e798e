"""Finds the XML parts of a Word file, and makes their XML simple to walk."""

from functools import lru_cache
from typing import Any

from ..archive import Archive, damaged

# The attribute in which each of these elements links to another part.
_LINKS = {"altChunk": "id", "chart": "id", "relIds": "dm"}
_LINKS |= {"headerReference": "id", "footerReference": "id"}
_CONTENT = ("t", "m_t", "sym", "textpath", *_LINKS)
_FORMS = ("Choice", "Fallback")
_WITHOUT_SETTINGS = frozenset(("p", "r", "t", "tr"))


class Package:
    """The parts of a Word file that hold text or say what the text is."""

    def __init__(self, archive: Archive) -> None:
        from lxml import etree

        self._archive = archive
        main = dict(archive.links("").values()).get("officeDocument", "word/document.xml")
        self.body = self.part(main).find("body")
        if self.body is None:
            raise damaged(archive.place, "it has no body")
        paths = dict(archive.links(main).values())
        self.styles, self.numbering, self.footnotes, self.endnotes, self.settings = (
            self.part(paths[name]) if paths.get(name) in archive.parts else etree.Element(name)
            for name in ("styles", "numbering", "footnotes", "endnotes", "settings")
        )

    def part(self, path: str) -> Any:
        """Parse a part. An element that links to another part gets its path as "target".

        Tags and attributes lose their namespaces, in which Word's two dialects, Strict and
        Transitional, differ. The tags of formulas start with "m_".
        """
        root = self._archive.xml(path)
        for element in root.iter():
            element.tag = tag = _plain_name(element.tag)
            if tag not in _WITHOUT_SETTINGS:
                for name, value in element.items():
                    element.set(_plain_name(name).removeprefix("m_"), value)
        for parent in dict.fromkeys(each.getparent() for each in root.iterdescendants("Choice")):
            # These hold one thing in several forms, the newest first.
            forms = list(parent.iterchildren(_FORMS))
            shown = next((f for f in forms if next(f.iter(_CONTENT), None) is not None), forms[0])
            parent[:] = [child for child in parent if child is shown or child.tag not in _FORMS]
        if linking := list(root.iter(*_LINKS)):
            links = self._archive.links(path)
            for element in linking:
                element.set("target", links.get(element.get(_LINKS[element.tag], "?"), ("", ""))[1])
        return root


@lru_cache(4096)
def _plain_name(name: str) -> str:
    namespace, _, plain = name.rpartition("}")
    return f"m_{plain}" if namespace.endswith("/math") else plain


def setting(element: Any, path: str) -> str | None:
    """Give the value of a property, such as "pPr/pStyle". A switch with no value is on: "1"."""
    found = child_at(element, path)
    return None if found is None else found.get("val", "1")


def child_at(element: Any, path: str) -> Any:
    """Give the element at a plain path, or None. This is several times as fast as lxml's `find`."""
    for tag in path.split("/"):
        for child in element:
            if child.tag == tag:
                element = child
                break
        else:
            return None
    return element


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")
