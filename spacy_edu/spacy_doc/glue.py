"""Where words are glued together by punctuation or markup, and which strings are one name."""

import re
from collections.abc import Iterator

from ..layout.notes import FOOTNOTE_NUMBER

_EXTENSIONS = (
    "bat|cfg|cpp|css|csv|doc|docx|exe|gif|gz|htm|html|ini|ipynb|jar|java|jpeg|jpg|js|json|jsonl|"
    "lock|log|md|mp3|mp4|pdf|php|png|pptx|py|rb|rmd|rs|rst|sh|sql|svg|tar|tex|toml|ts|tsv|txt|"
    "xls|xlsx|xml|yaml|yml|zip|com|org|net|edu|gov|io"
)
_URL = r"(?:[a-z][a-z0-9+.-]{1,20}://|www\.|mailto:|doi:|10\.\d{4,9}/)[^\s<>`|\]]+"
_MAIL = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
_VERSION = r"v?\d+(?:\.\d+){2,}(?:[-+.]\w+)*|v?\d+\.\d+-(?:alpha|beta|rc|dev|pre)[\w.]*"
_FILE = rf"(?:[A-Za-z]:)?[\w./\\~+-]*\w\.(?i:{_EXTENSIONS})(?:[/?#][^\s<>`|\]]*)?"
_PATH = r"(?:[A-Za-z]:\\|~/|\.{1,2}/|/(?=\w+/))[\w./\\+-]*[\w/]"
_DOTTED = r"\w+(?:\.\w\w+){2,}"
NAME = rf"(?:{_URL}|{_MAIL}|{_VERSION}|{_FILE}|{_PATH}|{_DOTTED})"
_NAME_WITHIN = re.compile(rf"(?<![\w./\\~+-]){NAME}(?![^\W_])")
# Markup is cut off on both sides, wherever it stands.
_MARKUP = re.compile(
    r"\]\((?:[^()\s]|\([^()\s]*\))*\)?|\]\[[\w-]*\]|\[\^\w+\]|</?[A-Za-z][^<>\s]*>|\||`+|\*\*+|~~"
)
_CLOSING = r"""["'”’)\]]"""
_JOINT = re.compile(
    "|".join(
        (
            rf"(?:\w|{_CLOSING})[?!]+{_CLOSING}?(?=[\"“(]?[^\W\d_])(?<!\w[?!]['’])",
            rf"(?:[^\W_]{{2}}|{_CLOSING}|%)\.{_CLOSING}?(?=[\"“(]?(?:[A-Z][a-z]+|I|A)(?![\w(]))",
            rf"(?:[a-z]{{2}}|{_CLOSING}|%)[.,;!?]{_CLOSING}?(?={FOOTNOTE_NUMBER}$)",
            rf"(?:[\w.]|{_CLOSING})[,;](?=[^\W\d_]{{2}})",
            r"[^\W\d_][,;:.](?=[“(][^\W\d_])",
            r"\w\w\)(?=[^\W\d_]{3})",
        )
    )
)
_DASH = re.compile(r"—+|(?<=[^\s-])--+(?=[^\s>-])|(?<=[,.;!?\"”)])–")


def glue_cuts(run: str) -> Iterator[int]:
    """The offsets at which to part a string that has no whitespace."""
    position = 0
    for markup in _MARKUP.finditer(run):
        yield from (position + cut for cut in _between_words(run[position : markup.start()]))
        yield from markup.span()
        if markup[0].startswith("]("):
            yield from (
                markup.start() + 1,
                markup.start() + 2,
                markup.end() - markup[0].endswith(")"),
            )
        position = markup.end()
    yield from (position + cut for cut in _between_words(run[position:]))


def _between_words(text: str) -> list[int]:
    cuts = [joint.end() for joint in _JOINT.finditer(text)]
    dashes = [edge for dash in _DASH.finditer(text) for edge in dash.span()]
    names = [name.span() for name in _NAME_WITHIN.finditer(text)] if cuts or dashes else []
    cuts = [cut for cut in (*cuts, *dashes) if not any(start < cut < end for start, end in names)]
    return cuts + [cut for cut in dashes if "—" in text[max(0, cut - 1) : cut + 1]]
