"""Writes a MathML formula on one line, as in (a+b)/x^2."""

import re
from itertools import cycle
from typing import Any

from ..notation import grouped

_LAYOUTS = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "mover": "{}^{}",
    "msub": "{}_{}",
    "munder": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "mlabeledtr": ", "}
_UNSHOWN = ("annotation", "annotation-xml", "mphantom", "-comment")
_INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")


def formula(math: Any) -> str:
    """Give the formula's TeX if the page has it, and else its symbols."""
    tex = math.css_first("annotation[encoding*=tex i]:not([encoding^=text i])")
    return math.attrs.get("alttext") or (tex and tex.text().strip()) or _written(math)


def _written(element: Any) -> str:
    tag = element.tag
    if element.is_text_node:
        return _INVISIBLE_OPERATORS.sub("", element.text_content)
    nodes = element.iter(include_text=True, skip_empty=True)
    children = [child for child in nodes if child.tag not in _UNSHOWN]
    parts = [_written(child) for child in children]
    if tag == "mfrac" and element.attrs.get("linethickness") in ("0", "0pt", "0px", "0em"):
        return " choose ".join(map(grouped, parts))
    if tag in _LAYOUTS and len(parts) == _LAYOUTS[tag].count("{}"):
        return _LAYOUTS[tag].format(*map(grouped, parts))
    if tag == "mfenced":
        opening, closing = element.attrs.get("open", "("), element.attrs.get("close", ")")
        return f"{opening or ''}{', '.join(parts)}{closing or ''}"
    if tag == "mmultiscripts" and parts:
        tags = [child.tag for child in children]
        middle = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
        before = _scripts(parts[middle + 1 :])
        return f"{before} {grouped(parts[0])}{_scripts(parts[1:middle])}".lstrip()
    if tag in _SEPARATORS:
        return _SEPARATORS[tag].join(parts)
    row, is_open = [" "], False  # a fraction or a script would take in a letter that follows it
    for child, part in zip(children, parts, strict=True):
        if part:
            starts_term = part[0].isalnum() or part[0] in "(√"
            is_apart = is_open or child.tag == "mtext" or (row[-1][-1] + part[0]).isdigit()
            row += [" ", part] if starts_term and is_apart else [part]
            is_open = child.tag not in ("mi", "mn", "mo") or (part.isalpha() and len(part) > 1)
    text = "".join(row).strip()
    if tag == "menclose" and "strike" in (element.attrs.get("notation") or ""):
        return f"~~{text}~~"
    return f"√{grouped(text)}" if tag == "msqrt" else text


def _scripts(parts: list[str]) -> str:
    """Write subscripts and superscripts that come in turns, and of which any may be empty."""
    return "".join(sign + grouped(part) for sign, part in zip(cycle("_^"), parts) if part)
