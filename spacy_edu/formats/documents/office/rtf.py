"""Rewrites an RTF file, so that anydoc reads what the file shows.

anydoc reads hidden and deleted text, takes 10³ for 103 and μ for m, and misses text boxes.
"""

import re
from typing import Any

from ..archive import damaged
from ..blocks import LOWERED, RAISED
from ..symbols import SYMBOL_FONTS, symbol
from .marks import marked

_TOKEN = re.compile(
    r"(?P<text>(?:[^\\{}]+|\\'..|\\u-?\d{1,5} ?|\\[\\{}~_-])+)"
    r"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\?.",
    re.DOTALL,
)
_CHARACTER = re.compile(r"\\u(-?\d+) ?(?:\\'..|[^\\])?|\\'([\da-fA-F]{2})|\\?([^\r\n])")
_FONT = re.compile(
    rf"\\f(\d+)(?:\\\w+ ?|{{[^{{}}]*}}|\s){{0,40}}({'|'.join(SYMBOL_FONTS)})\s*[;{{]", re.IGNORECASE
)
# Word stores an inserted symbol as a field with an empty result.
_SYMBOL_FIELD = re.compile(
    r'{\\field\s*{\\\*\\fldinst\s*SYMBOL (\d{1,5}) \\\\f "([^"{}]*)"[^{}]*}\s*{\\fldrslt[^{}]*}}'
)
_SCRIPTS = {"super": RAISED, "sub": LOWERED, "up": RAISED, "dn": LOWERED, "nosupersub": ""}
_SWITCHES = ("v", "deleted", "striked")
# Groups whose text is data, and groups inside them whose text is shown again.
_DATA = frozenset("fonttbl stylesheet listtable listtext pntext pict object fldinst sp".split())
_SHOWN = ("result", "footnote")
_OUTSIDE_THE_BODY = re.compile(r"(?:header|footer)[lrf]?|footnote|annotation")
_LEAST_SHIFT = 4  # in half points


def marked_rtf(data: bytes, place: str) -> bytes:
    """Give the file without its hidden text, with marks, and with each text box as paragraphs."""
    rtf = _SYMBOL_FIELD.sub(lambda f: _escaped(symbol(f[2], int(f[1]))), data.decode("latin-1"))
    fonts = {int(number[:10]): name for number, name in _FONT.findall(rtf)}
    written: list[str] = []
    boxes: list[str] = []
    # For each open group: its formatting, and the list to which its tokens go.
    groups: list[dict[str, Any]] = [{"to": written}]
    position = 0
    while token := _TOKEN.match(rtf, position):
        text, word, state, position = token[0], token["word"], groups[-1], token.end()
        number = int(token["number"] or 1)
        if token["text"]:
            text = text if state.get("is_data") else _shown(text, state, fonts)
        elif text == "{":
            groups.append(dict(state))
        elif text == "}" and len(groups) == 2:
            return "".join([*written, "\\par " * bool(boxes), *boxes, "}"]).encode("latin-1")
        elif text == "}":
            groups.pop()
            if state["to"] is not groups[-1]["to"]:  # a box ends
                boxes.append("\\par}")
                state = groups[-1]
        elif word == "bin":
            position += max(number, 0)
            text = rtf[token.start() : position]
        elif word == "shptxt" and state["to"] is written and not state.get("is_outside"):
            state["to"], text = boxes, "{\\pard "
        elif word == "shprslt":  # the same shape again, for older programs
            text = "\\*\\shprslt "
        elif word == "par" and boxes and state["to"] is written and not state.get("is_outside"):
            text, boxes[:] = "".join([text, *boxes]), []
        elif word == "plain":
            state.update(dict.fromkeys((*_SWITCHES, "script", "f"), ""))
        elif word in _SCRIPTS:
            least = _LEAST_SHIFT if token["number"] and word in ("up", "dn") else 1
            state["script"] = _SCRIPTS[word] if number >= least else ""
        elif word in _SWITCHES or word == "f":
            state[word] = number
        elif word in _DATA or word in _SHOWN:
            state["is_data"] = word in _DATA
        if word and _OUTSIDE_THE_BODY.fullmatch(word):
            state["is_outside"] = True
        state["to"].append(text)
    raise damaged(place, "it is cut short")


def _shown(text: str, state: dict[str, Any], fonts: dict[int, str]) -> str:
    if state.get("v") or state.get("deleted"):
        return "{}"  # ends the control word before it
    if font := fonts.get(state.get("f", "")):
        codes = (
            int(unicode) % 0x10000 if unicode else int(byte, 16) if byte else ord(letter)
            for unicode, byte, letter in _CHARACTER.findall(text)
        )
        text = _escaped("".join(symbol(font, code) for code in codes))
    if state.get("script") or state.get("striked"):
        before, after = marked("x", state.get("script", ""), bool(state.get("striked"))).split("x")
        return _escaped(before) + text + _escaped(after) if text.strip() else text
    return text


def _escaped(text: str) -> str:
    units = memoryview(text.encode("utf-16", "replace")).cast("h")[1:]
    return "{\\uc0" + "".join(f"\\u{unit} " for unit in units) + "}"
