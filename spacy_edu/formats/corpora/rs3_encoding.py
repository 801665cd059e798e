"""Finding the text encoding that an rs3 or rs4 file declares."""

import codecs
import re

from ..source import Source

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
    """Tell whether a file whose declaration was readable as ASCII can be in this encoding."""
    try:
        if _ASCII_PROBE.encode().decode(encoding, "surrogateescape") != _ASCII_PROBE:
            return False
        text = data.decode(encoding)
    except (LookupError, ValueError):
        return False
    if data.isascii() or codecs.lookup(encoding).name == "utf-8":
        return True
    is_utf8 = data.decode(errors="ignore").encode() == data
    return not is_utf8 and not _C1_CONTROL.search(text)
