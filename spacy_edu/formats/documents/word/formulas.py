"""Writes Word's formulas on one line, as people type them: (a+b)/2, x^2, √(x)."""

from typing import Any

from .package import setting


def formula(element: Any) -> str:
    """Give the text of a formula, or of a part of one."""
    tag = element.tag.removeprefix("m_")
    if tag == "t":
        return element.text or ""
    if tag in ("del", "moveFrom") or tag.endswith("Pr"):
        return ""
    children = [(child.tag.removeprefix("m_"), formula(child)) for child in element]
    parts = dict(children)
    body, operands = parts.get("e", ""), [text for name, text in children if name == "e"]
    if tag == "f":
        return f"{_grouped(parts.get('num', ''))}/{_grouped(parts.get('den', ''))}"
    limits = "".join(
        sign + _grouped(parts[name])
        for sign, name in (("_", "sub"), ("_", "lim"), ("^", "sup"))
        if parts.get(name)
    )
    if tag in ("sSub", "sSup", "sSubSup", "limLow"):
        return _grouped(body) + limits
    if tag == "nary":
        return f"{setting(element, 'm_naryPr/m_chr') or '∫'}{limits} {body}"
    if tag == "rad":
        return f"√{_grouped(body)}" if not parts.get("deg") else f"({body})^(1/{parts['deg']})"
    if tag == "d":
        opening, between, closing = (
            default if (sign := setting(element, f"m_dPr/m_{name}Chr")) is None else sign
            for name, default in (("beg", "("), ("sep", "|"), ("end", ")"))
        )
        return opening + between.join(operands) + closing
    if tag == "func":
        return f" {parts.get('fName', '')} {body}"
    if tag == "acc":
        return body + (setting(element, "m_accPr/m_chr") or "\u0302")
    separator = {"mr": ", ", "m": "; ", "eqArr": "; ", "oMathPara": " "}.get(tag, "")
    return separator.join(text for _, text in children if text)


def _grouped(text: str) -> str:
    """Put brackets around a term, unless it is one symbol, one word or in brackets already."""
    is_bracketed = text[:1] == "(" and text.find(")") == len(text) - 1
    return (
        text if len(text) < 2 or text.isalpha() or text.isdigit() or is_bracketed else f"({text})"
    )
