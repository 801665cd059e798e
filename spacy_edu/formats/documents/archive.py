"""Opens the zip file that an office document or a book is, within a limit on its unpacked size."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from urllib.parse import unquote

from ...errors import EduError

# Counts the parts that are read, and not the pictures.
MOST_UNPACKED_BYTES = 100_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, SyntaxError)


class Archive:
    """The parts of a zip file. A part's path is matched in any case, as Office does.

    outer: the archive in which this one is a part. The two share the limit on size.
    """

    def __init__(self, file: IO[bytes], place: str, outer: "Archive | None" = None) -> None:
        self.place, self._unpacked = place, 0
        self._outermost: Archive = outer._outermost if outer else self
        with self.naming_damage():
            self._zip = zipfile.ZipFile(file)
        self.parts = {p.filename.replace("\\", "/").lower(): p for p in self._zip.infolist()}

    def read(self, path: str) -> bytes:
        if path not in self.parts:
            raise damaged(self.place, f"it lacks {path}")
        # zipfile unpacks no more than the size that the archive states.
        self._outermost._unpacked += self.parts[path].file_size
        if self._outermost._unpacked > MOST_UNPACKED_BYTES:
            raise EduError(
                f"{self.place} unpacks to over {MOST_UNPACKED_BYTES // 10**6} MB of XML, which is "
                "the limit. Split it into several files."
            )
        with self.naming_damage():
            return self._zip.read(self.parts[path])

    def holds(self, path: str, content: bytes) -> bool:
        """Tell whether there is such a part, with these bytes in it."""
        return path in self.parts and content in self.read(path)

    def xml(self, path: str) -> Any:
        """Give the root of a part's XML, without comments and entities."""
        from lxml import etree

        xml = self.read(path)
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        with self.naming_damage():
            root = etree.fromstring(xml, parser)
        etree.strip_elements(root, etree.Entity, with_tail=False)
        return root

    def path_of(self, link: str, part: str) -> str:
        """Give the path to which a link in a part leads."""
        folder = posixpath.dirname(part)
        path = posixpath.normpath(posixpath.join("/", folder, link.replace("\\", "/")))
        path = path.lstrip("/").lower()
        return path if path in self.parts else unquote(path).lower()

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """Give the type and the path of each part that an Office part refers to, by the link's id.

        The links of the file as a whole are those of the part "".
        """
        folder, name = posixpath.split(part)
        path = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id"): (
                link.get("Type", "").rpartition("/")[2],
                self.path_of(link.get("Target", ""), part),
            )
            for link in (self.xml(path) if path in self.parts else ())
            if link.get("TargetMode") != "External"
        }

    @contextmanager
    def naming_damage(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            if "depth" in str(error):
                raise EduError(f"{self.place}: its XML is nested over 256 deep.") from error
            raise damaged(self.place, error) from error


def damaged(place: str, cause: object) -> EduError:
    """Make the error for a file that cannot be read whole."""
    return EduError(
        f"{place} is damaged ({cause}). Download it again, or open it and save it again."
    )
