"""Marks connectives in HTML. Pointing at one, or tabbing to it, shows its arguments."""

from bisect import bisect_left, bisect_right
from html import escape

from ...data.connectives import Argument, Connective
from ...data.document import Document

_LONGEST_ARGUMENT = 400
# What is shown beside the text lies in attributes, so it is not copied with the text.
STYLE = """
.spacy-edu .conn{background:#d3f0d9;color:inherit;font-weight:600;border-radius:.25em;
padding:0 .2em;cursor:help}
.spacy-edu .conn::after{content:attr(data-sense);font-size:.65em;font-weight:400;color:#1d5c2e;
margin-inline-start:.3em;white-space:nowrap}
.spacy-edu .conn:is(:hover,:focus){outline:2px solid #1d5c2e}
.spacy-edu .conn:is(:hover,:focus)::before{content:attr(data-about);position:fixed;z-index:1;
inset:auto 0 0;padding:.7em 1.5em;background:#f0faf2;border-top:2px solid #1d5c2e;
font:15px/1.5 system-ui,sans-serif;color:#1c2430;white-space:pre-line;pointer-events:none}
.spacy-edu .conn:hover::before{z-index:2}"""
KEY = (
    '<p class="key" lang="en" dir="ltr">Point at a <mark class="conn" data-sense="sense" '
    'data-about="Its arguments show here.">connective</mark> to see its arguments.</p>'
)


class ConnectiveMarks:
    """Gives stretches of a document's text as HTML, with the connectives in them marked."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._found = sorted(document.connectives or (), key=lambda found: found[:2])

    def __call__(self, start: int, end: int) -> str:
        first = bisect_right(self._found, start, key=lambda found: found.end)
        parts, position = list[str](), start
        for found in self._found[first : bisect_left(self._found, end, key=lambda c: c.start)]:
            opening, closing = max(found.start, position), min(found.end, end)
            if opening < closing:
                words = escape(self._text[opening:closing])
                parts += escape(self._text[position:opening]), self._tag(found), words, "</mark>"
                position = closing
        return "".join(parts) + escape(self._text[position:end])

    def _tag(self, found: Connective) -> str:
        score = "" if found.score is None else f" (probability {found.score:.2f})"
        lines = [(", ".join(found.senses) or "connective") + score]
        lines += (f"Arg{n}: {self._shown(a)}" for n, a in enumerate(found.arguments, start=1))
        about = "&#10;".join(map(escape, lines))
        sense = escape(found.label.rpartition(".")[2].lower())
        return f'<mark class="conn" tabindex="0" data-sense="{sense}" data-about="{about}">'

    def _shown(self, argument: Argument) -> str:
        text = " … ".join(" ".join(self._text[start:end].split()) for start, end in argument)
        half = _LONGEST_ARGUMENT // 2
        return text if len(text) <= _LONGEST_ARGUMENT else f"{text[:half]} … {text[-half:]}"
