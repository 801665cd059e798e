"""Writes self-contained HTML: EDUs, discourse trees, and how two annotations differ."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, groupby, islice

from ...data.blank_lines import LINE_BREAK
from ...data.document import Document
from ...data.kinds import CODE, FRONT_MATTER, TABLE
from ...data.languages import ANY_LANGUAGE, ENGLISH
from ...storage.model_files import sha256
from ..sink import Sink
from . import arcs, connective_marks

DOUBTFUL_BELOW = 0.8
_RIGHT_TO_LEFT = ("ar", "fa", "he", "ur")  # of spaCy's languages
_FIXED_WIDTH = (CODE, TABLE, FRONT_MATTER)
# Every rule is scoped, as a notebook puts this style on its own page.
_STYLE = """
.spacy-edu{font:17px/2 system-ui,sans-serif;max-width:48em;margin:auto;padding:.5em 1.2em;
color:#1c2430;background:#fff;overflow-wrap:anywhere}
.spacy-edu h2{font-size:1.05em;margin:1.2em 0 0}
.spacy-edu .text{white-space:pre-wrap}
.spacy-edu pre{font:14px/1.9 ui-monospace,monospace;white-space:pre;overflow-x:auto;direction:ltr}
.spacy-edu .key{font-size:.8em;color:#505a68}
.spacy-edu .edu{padding:.2em .3em;background:#e2edfb;border-inline-start:3px solid #35679f}
.spacy-edu .edu:nth-of-type(even){background:#eef1f4}
.spacy-edu .edu[data-n]::before{content:attr(data-n);font-size:.65em;color:#505a68;
unicode-bidi:isolate;vertical-align:.5em;margin-inline-end:.3em}
.spacy-edu .edu.doubtful{background:#fdeecb;border-inline-start:3px dotted #a85d00}
.spacy-edu:has(.tree){max-width:66em}"""
_CLOSING = "</div></body></html>"
_KEY = (
    '<p class="key" lang="en" dir="ltr"><span class="edu">discourse unit</span> '
    '<span class="edu doubtful">'
    f"doubtful boundary</span> (probability below {DOUBTFUL_BELOW}; point at a unit to see it)</p>"
)


class Html(str):
    """A whole page as a string, which Jupyter shows as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write one page that shows all the documents."""
    for part in page_parts(documents):
        sink.line(part)


def page_parts(documents: Iterable[Document]) -> Iterator[str]:
    """Give a page in parts. A document is shown as its discourse tree, or else as running text."""
    remaining = iter(documents)
    first = list(islice(remaining, 1))
    yield opening(first[0] if first else None)
    keys = {True: arcs.KEY, False: _KEY}  # each is shown once, before its first use
    connectives_key = connective_marks.KEY
    for number, document in enumerate(chain(first, remaining), start=1):
        tree = document.checked_rst_tree()
        if key := keys.pop(tree is not None, None):
            yield key
        if document.connectives and connectives_key:
            yield connectives_key
            connectives_key = ""
        if document.name:
            yield f'<h2 dir="auto">{escape(document.name)}</h2>'
        if tree:
            anchor = f"edu-{sha256(document.text.encode(errors='replace'))[:6]}-{number}-"
            yield from arcs.TreeRows(document, tree, anchor, _text_attributes(document)).parts()
        else:
            yield from _paragraphs(document)
    yield _CLOSING


def opening(document: Document | None = None) -> str:
    """Give a page up to where its content starts. `document` sets the page's language."""
    return (
        f'<!DOCTYPE html>\n<html{_language_attributes(document)}><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>Discourse units</title><style>{_STYLE}{arcs.STYLE}{connective_marks.STYLE}"
        "</style></head>"
        '<body><div class="spacy-edu">'
    )


def _language_attributes(document: Document | None) -> str:
    if document is None or document.language in (None, ANY_LANGUAGE):
        return ""
    direction = "rtl" if document.language in _RIGHT_TO_LEFT else "ltr"
    return f' lang="{escape(str(document.language))}" dir="{direction}"'


def _text_attributes(document: Document) -> str:
    """Give the attributes for a text's language and direction.

    A text with no named language counts as English, so for English the browser finds the direction.
    """
    attributes = "" if document.language == ENGLISH else _language_attributes(document)
    return attributes or ' dir="auto"'


def _paragraphs(document: Document) -> Iterator[str]:
    """Give each paragraph with its EDUs marked. Whitespace inside a paragraph is kept."""
    text, position = document.text, 0
    attributes, marked = _text_attributes(document), connective_marks.ConnectiveMarks(document)
    numbered = enumerate(document.edu_records(), start=1)
    for (_, is_fixed), units in groupby(
        numbered, key=lambda unit: (unit[1]["paragraph"], unit[1]["block"] in _FIXED_WIDTH)
    ):
        parts: list[str] = []
        for number, edu in units:
            gap = text[position : edu["start_char"]]
            parts.append(escape(gap if parts else LINE_BREAK.split(gap)[-1]))
            parts.append(_unit(number, marked(edu["start_char"], edu["end_char"]), edu["score"]))
            position = edu["end_char"]
        content = LINE_BREAK.sub("\n", "".join(parts))
        if is_fixed:
            yield f"<pre>{content}</pre>"
        else:
            yield f'<p class="text"{attributes}>{content}</p>'


def _unit(number: int, content: str, score: float | None) -> str:
    kind = "edu doubtful" if score is not None and score < DOUBTFUL_BELOW else "edu"
    title = "" if score is None else f' title="boundary probability {score:.2f}"'
    return f'<span class="{kind}" data-n="{number}"{title}>{content}</span>'
