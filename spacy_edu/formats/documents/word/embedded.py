"""Reads a web page, an RTF file or a text that is embedded in a Word file, and shown in place."""

from email.message import Message
from importlib.util import find_spec

from ....errors import EduError
from ..blocks import FileBlock, Run
from ..charsets import decoded, decoded_page
from ..html import html_blocks
from ..mime import content_type, parsed_message, part_text
from ..office import office_blocks
from ..signatures import RTF_START


def embedded_blocks(data: bytes, path: str, place: str) -> list[FileBlock]:
    """Give the blocks of an embedded file. Its bytes count for more than its name."""
    if not (find_spec("selectolax") and find_spec("anydoc")):
        raise EduError(
            f"{place}: to read the file that is embedded in it, run in a clone of spacy-edu: "
            'pip install ".[documents]"'
        )
    if RTF_START.match(data):
        return office_blocks(data, place)
    if path.endswith((".mht", ".mhtml")) or data.lstrip().lower().startswith(b"mime-version"):
        parts = (part for part in parsed_message(data).walk() if not part.is_multipart())
        page = next((part for part in parts if content_type(part) == "text/html"), Message())
        if page.get_payload():
            return html_blocks(part_text(page), place)
    text = decoded_page(data)
    if "htm" in path.rpartition(".")[2] or (text.lstrip()[:1] == "<" and path[-4:] != ".txt"):
        return html_blocks(text, place)
    return [FileBlock(runs=[Run(line)]) for line in decoded(data).splitlines()]
