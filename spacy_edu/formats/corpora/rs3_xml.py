"""Reads the XML of an rs3 or rs4 file into plain records, in the encoding that it declares."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from ..source import Source
from .rs3_tree import SCHEMA, SEGMENT, Element

# Opens our comment after the root element, which other tools ignore.
SPACING_COMMENT = "spacy-edu spacing"
_DECLARATION = re.compile(r"^(\s*)<\?xml[^>]*\?>")
_CDATA = r"(<!\[CDATA\[.*?(?:\]\]>|\Z))"
_CDATA_OR_BARE_AMPERSAND = re.compile(rf"{_CDATA}|&(?!#?\w+;)", re.DOTALL)
_CDATA_OR_DOUBLE_ESCAPE = re.compile(rf"{_CDATA}|&amp;(?=[lg]t;)", re.DOTALL)
_XML_DECLARATION = re.compile(rb"""\A\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)""")
_RSTTOOL_ELEMENT = re.compile(rb"""<encoding\s+name\s*=\s*["']([\w.:-]+)""")
# RSTTool is written in Tcl. Python knows Tcl's other names.
_TCL_NAMES = {
    "maccenteuro": "mac_latin2",
    "maccroatian": "mac_croatian",
    "macjapan": "shift_jis",
    "macromania": "mac_romanian",
    "macukraine": "mac_cyrillic",
}
# UTF-16, UTF-7 and Python's escape codecs each change some of these characters.
_ASCII_PROBE = r"<rst> +AEE- \u0041"
# Windows has its quotation marks and dashes where ISO 8859 has these control characters.
_C1_CONTROL = re.compile("[\x80-\x9f]")


@dataclass
class Content:
    """What an rs3 file holds, in the order of the file."""

    # Each segment's id, and its text in the parts that the XML parser gave.
    segments: list[tuple[str, list[str]]] = field(default_factory=list)
    elements: list[Element] = field(default_factory=list)
    # Each declared relation's name and type.
    relations: list[tuple[str, str]] = field(default_factory=list)
    # What rs4 adds: each declared type and subtype of signal, and the other elements' attributes.
    signal_types: list[tuple[str, str]] = field(default_factory=list)
    signals: list[dict[str, str]] = field(default_factory=list)
    secondary_edges: list[dict[str, str]] = field(default_factory=list)
    spacing_note: str = ""


def read_xml(source: Source) -> Content:
    """Collect the file's elements. Custom XML entities are refused."""
    content = Content()
    xml_parser = expat.ParserCreate()
    open_tags: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if not open_tags and tag != "rst":
            cause = f"rs3 starts with <rst>, not <{tag}>."
            raise source.fault(xml_parser.CurrentLineNumber, cause)
        open_tags.append(tag)
        get = attributes.get
        if tag == SEGMENT:
            content.segments.append((get("id", ""), []))
        if tag in (SEGMENT, "group"):
            kind = SEGMENT if tag == SEGMENT else _type_name(get("type", ""))
            content.elements.append(
                Element(get("id", ""), kind, get("parent") or None, get("relname"))
            )
        if tag == "sig":
            subtypes = get("subtypes", "").split(";")
            content.signal_types += ((get("type", ""), subtype) for subtype in subtypes)
        if tag in ("signal", "secedge"):
            (content.signals if tag == "signal" else content.secondary_edges).append(attributes)
        if tag == "rel" and "name" in attributes:
            content.relations.append((attributes["name"], _type_name(get("type", SCHEMA))))

    def characters(text: str) -> None:
        if SEGMENT in open_tags[:4]:
            content.segments[-1][1].append(text)

    def comment(text: str) -> None:
        if text.lstrip().startswith(SPACING_COMMENT):
            content.spacing_note = text.lstrip().removeprefix(SPACING_COMMENT)

    def refuse_entity(name: str, *_: object) -> None:
        raise source.fault(
            xml_parser.CurrentLineNumber,
            f"the entity &{name}; is not expanded. Remove it, and write its text out.",
        )

    xml_parser.StartElementHandler = start
    xml_parser.EndElementHandler = lambda _: open_tags.pop()
    xml_parser.CharacterDataHandler = characters
    xml_parser.CommentHandler = comment
    xml_parser.EntityDeclHandler = xml_parser.SkippedEntityHandler = refuse_entity
    try:
        xml_parser.Parse(_standard_xml(source.text()), True)
    except expat.ExpatError as error:
        cause = f"broken XML: {expat.ErrorString(error.code)}. Mend it, or export the file again."
        raise source.fault(error.lineno, cause) from error
    return content


def _type_name(written: str) -> str:
    """Normalise the type of a group or a relation. Older RSTTool files call a schema "constit"."""
    return SCHEMA if written.lower() == "constit" else written.lower()


def _standard_xml(text: str) -> str:
    """Repair the editors' escapes, and drop the XML declaration, as the text is decoded already.

    RSTTool writes "<" as "&amp;lt;", which in standard XML means the four characters "&lt;".
    RSTTool never writes an XML declaration or a single "&lt;", so a file with either is standard.
    """
    text, declarations = _DECLARATION.subn(r"\1", text)
    if not declarations and not re.search("&[lg]t;", text):
        text = _CDATA_OR_DOUBLE_ESCAPE.sub(lambda found: found[1] or "&", text)
    return _CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text)


def declared_encoding(source: Source) -> str | None:
    """Give the encoding that the XML declaration names, or else RSTTool's `<encoding name=…/>`.

    Give None if the name is unknown or the bytes contradict it, as after an editor has saved the
    file in another encoding.
    """
    head = source.head()
    for pattern in (_XML_DECLARATION, _RSTTOOL_ELEMENT):
        if found := pattern.search(head):
            name = found[1].decode()
            name = _TCL_NAMES.get(name.lower(), name)
            source.file.seek(0)
            if _fits(source.file.read(), name):
                return name
    return None


def _fits(data: bytes, encoding: str) -> bool:
    """Tell whether a file whose declaration was readable as ASCII can be in this encoding.

    UTF-8 is known by its bytes, before the declaration is looked at.
    """
    try:
        if _ASCII_PROBE.encode().decode(encoding, "surrogateescape") != _ASCII_PROBE:
            return False
        text = data.decode(encoding, errors="replace")
    except (LookupError, ValueError):
        return False
    # One stray byte among letters that decode is no contradiction.
    allowed = 0 if text.replace("\ufffd", "").isascii() else 1
    return text.count("\ufffd") <= allowed and not _C1_CONTROL.search(text)
