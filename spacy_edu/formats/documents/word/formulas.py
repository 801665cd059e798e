"""Writes Word's formulas on one line, as people type them: (a+b)/2, x^2, √(x)."""

import re
from typing import Any

from ..notation import grouped
from ..symbols import symbol
from .package import is_on, setting

_SCRIPTED = ("m_sSub", "m_sSup", "m_sSubSup", "m_limLow", "m_limUpp")
_SEPARATORS = {"mr": ", ", "m": "; ", "eqArr": "; "}


def formula(element: Any) -> str:
    """Give the text of a formula, or of a part of one."""
    tag = element.tag.removeprefix("m_")
    if tag == "t":
        return element.text or ""
    if tag == "sym":
        return symbol_of(element)
    is_hidden = is_on(setting(element, "rPr/vanish")) if tag == "r" else _is_phantom(element)
    if is_hidden or tag in ("del", "moveFrom") or tag.endswith("Pr"):
        return ""
    children = [(child.tag, formula(child)) for child in element]
    parts = {name.removeprefix("m_"): text for name, text in children}
    body, operands = parts.get("e", ""), [text for name, text in children if name == "m_e"]
    if tag == "f":
        line = " choose " if setting(element, "m_fPr/m_type") == "noBar" else "/"
        return line.join(grouped(parts.get(name, "")) for name in ("num", "den"))
    signs = (("_", "sub"), ("^" if tag == "limUpp" else "_", "lim"), ("^", "sup"))
    limits = "".join(sign + grouped(parts[name]) for sign, name in signs if parts.get(name))
    if element.tag in _SCRIPTED:
        return grouped(body) + limits
    if tag == "sPre":
        return f" {limits} {body}"
    if tag == "nary":
        return f"{setting(element, 'm_naryPr/m_chr') or '∫'}{limits} {body}"
    if tag == "rad":
        degree = grouped(parts.get("deg", ""))
        return f"({body})^(1/{degree})" if degree else f"√{grouped(body)}"
    if tag == "d":
        opening, between, closing = (
            default if (sign := setting(element, f"m_dPr/m_{name}Chr")) is None else sign
            for name, default in (("beg", "("), ("sep", "|"), ("end", ")"))
        )
        return opening + between.join(operands) + closing
    if tag == "func":
        return f" {parts.get('fName', '')} {body}"
    if tag == "acc":
        return grouped(body) + (setting(element, "m_accPr/m_chr") or "\u0302")
    if tag == "bar":
        return grouped(body) + (
            "\u0305" if setting(element, "m_barPr/m_pos") == "top" else "\u0332"
        )
    if tag in _SEPARATORS:
        return _SEPARATORS[tag].join(text for _, text in children if text)
    is_struck = tag == "r" and is_on(setting(element, "rPr/strike"))
    text = _joined([child for child in children if child[1]])
    return f"~~{text}~~" if is_struck and text else text


def symbol_of(element: Any) -> str:
    """Give the character of a sym element, which holds a font and a code in that font."""
    code = re.fullmatch(r"[\dA-Fa-f]{1,6}", element.get("char", ""))
    return symbol(element.get("font", ""), int(code[0], 16)) if code else ""


def _is_phantom(element: Any) -> bool:
    return element.tag == "m_phant" and not is_on(setting(element, "m_phantPr/m_show") or "1")


def _joined(terms: list[tuple[str, str]]) -> str:
    """Join the terms, so that none runs into the next: 2 and 1/2 must not become 21/2."""
    texts = []
    for index, (tag, text) in enumerate(terms):
        tag_before, before = terms[index - 1] if index else ("", "")
        following = terms[index + 1][1] if index + 1 < len(terms) else ""
        if tag == "m_f" and re.match(r"[\w(√]", following):
            text = f"({text})"
        elif before[-1:].isalnum() and text[0].isalnum():
            text = " " * (tag == "m_f" or tag_before in (*_SCRIPTED, "m_rad")) + text
        texts.append(text)
    return "".join(texts)
