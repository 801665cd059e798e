"""Opens the XML parts of a Word file, within a limit on their size."""

import posixpath
import zipfile
import zlib
from typing import Any

from ....errors import EduError
from ...source import Source
from ..signatures import ZIP_MARK, binary_format, refuse_other_file

# Counts the XML that is read, and not the pictures.
MOST_UNPACKED_BYTES = 100_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, ValueError)


class Package:
    """The parts of a Word file that hold text or say what the text is.

    Tags and attributes lose their namespaces, in which Word's two dialects, Strict and
    Transitional, differ. The tags of formulas start with "m_".
    """

    def __init__(self, source: Source) -> None:
        from lxml import etree

        self._place, self._unpacked = source.place, 0
        refuse_other_file(source)
        if not source.head().startswith(ZIP_MARK):
            fix = "Pass --from pdf." if binary_format(source) else "Save it from Word as .docx."
            cause = "is no Word file, despite its name" if source.head() else "is empty"
            raise EduError(f"{source.place} {cause}. {fix}")
        try:
            self._archive = zipfile.ZipFile(source.file)
            main = self._related("")["officeDocument"]
            related = self._related(main)
            self.body = self._parse(main).find("body")
            self.styles, self.numbering, self.footnotes, self.endnotes = (
                self._parse(related[name]) if name in related else etree.Element(name)
                for name in ("styles", "numbering", "footnotes", "endnotes")
            )
            if self.body is None:
                raise KeyError("it has no body")
        except EduError:
            raise
        except (*_DAMAGE, etree.XMLSyntaxError) as error:
            if "depth" in str(error):
                raise EduError(f"{source.place}: its XML is nested over 256 deep.") from error
            raise EduError(
                f"{source.place} is damaged, or is no Word file ({error}). Open it in Word, and "
                "save it again."
            ) from error

    def _related(self, part: str) -> dict[str, str]:
        """Give the paths of the parts that a part refers to, by their types."""
        folder, name = posixpath.split(part)
        path, names = posixpath.join(folder, "_rels", f"{name}.rels"), set(self._archive.namelist())
        targets = {
            link.get("Type", "").rpartition("/")[2]: posixpath.normpath(
                posixpath.join("/", folder, link.get("Target", ""))
            ).lstrip("/")
            for link in (self._parse(path) if path in names else ())
        }
        return {kind: target for kind, target in targets.items() if target in names}

    def _parse(self, path: str) -> Any:
        from lxml import etree

        # zipfile unpacks no more than the size that the archive states.
        size = self._archive.getinfo(path).file_size
        self._unpacked += size
        if self._unpacked > MOST_UNPACKED_BYTES:
            raise EduError(
                f"{self._place} unpacks to over {MOST_UNPACKED_BYTES // 10**6} MB of XML, which is "
                "the limit. Split it into several files."
            )
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        with self._archive.open(path) as file:
            root = etree.parse(file, parser).getroot()
        etree.strip_elements(root, etree.Entity, with_tail=False)
        for element in root.iter():
            namespace, _, tag = element.tag.rpartition("}")
            element.tag = f"m_{tag}" if namespace.endswith("/math") else tag
            for name, value in element.items():
                element.set(name.rpartition("}")[2], value)
        return root


def setting(element: Any, path: str) -> str | None:
    """Give the value of a property, such as "pPr/pStyle". A switch with no value is on: "1"."""
    found = element.find(path)
    return None if found is None else found.get("val", "1")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")
