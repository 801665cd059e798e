"""Finds where to part words that punctuation or markup glues together, as in "free?Please".

A name, such as an address or a file's name, has such punctuation too, and stays whole.
"""

import re
from collections.abc import Iterator

from ..data.languages import CHINESE_OR_JAPANESE, CLAUSE_PART, COMBINING
from ..data.stops import (
    ASCII_STOPS,
    CLOSING_BRACKETS,
    OPENING_BRACKETS,
    PAUSES,
    STOPS,
    any_of,
    beyond_ascii,
)
from ..layout.notes import FOOTNOTE_NUMBER

_EXTENSIONS = (
    "bat|cfg|cpp|css|csv|doc|docx|exe|gif|gz|htm|html|ini|ipynb|jar|java|jpeg|jpg|js|json|jsonl|"
    "lock|log|md|mp3|mp4|pdf|php|png|pptx|py|rb|rmd|rs|rst|sh|sql|svg|tar|tex|toml|ts|tsv|txt|"
    "xls|xlsx|xml|yaml|yml|zip|com|org|net|edu|gov|io"
)
# An address with a scheme, or with "www.", or a DOI.
_URL = r"(?:[a-z][a-z0-9+.-]{1,20}://|www\.|mailto:|doi:|10\.\d{4,9}/)[^\s<>`|\]]+"
_MAIL = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
# As in 3.11.7, v1.2.3-rc1 and 2.0-beta.
_VERSION = r"v?\d+(?:\.\d+){2,}(?:[-+.]\w+)*|v?\d+\.\d+-(?:alpha|beta|rc|dev|pre)[\w.]*"
# A file or a host with a known ending, and any path or query after it.
_FILE = rf"(?:[A-Za-z]:)?[\w./\\~+-]*\w\.(?i:{_EXTENSIONS})(?:[/?#][^\s<>`|\]]*)?"
# A path from a drive, the home folder, the current folder or the root.
_PATH = r"(?:[A-Za-z]:\\|~/|\.{1,2}/|/(?=\w+/))[\w./\\+-]*[\w/]"
# As in os.path.join.
_DOTTED = r"\w+(?:\.\w\w+){2,}"
NAME = rf"(?:{_URL}|{_MAIL}|{_VERSION}|{_FILE}|{_PATH}|{_DOTTED})"
# A name that is not the end of a longer word.
_NAME_WITHIN = re.compile(rf"(?<![\w./\\~+-]){NAME}(?![^\W_])")
# A link's address or label, a footnote's mark, a tag, a table's bar, backticks or double marks of
# emphasis. They are cut off on both sides, wherever they stand.
_MARKUP = re.compile(
    r"\]\((?:[^()\s]|\([^()\s]*\))*\)?|\]\[[\w-]*\]|\[\^\w+\]|</?[A-Za-z][^<>\s]*>|\||`+|\*\*+|~~"
)
_CLOSING = r"""["'”’)\]]"""
# Each of these ends where two words are glued together.
_JOINT = re.compile(
    "|".join(
        (
            # free?Please
            rf"(?:\w|{_CLOSING})[?!]+{_CLOSING}?(?=[\"“(]?[^\W\d_])(?<!\w[?!]['’])",
            # 2031.Members
            rf"(?:[^\W_]{{2}}|{_CLOSING}|%)\.{_CLOSING}?(?=[\"“(]?(?:[A-Z][a-z]+|I|A)(?![\w(]))",
            # years.7, with a footnote's number
            rf"(?:[a-z]{{2}}|{_CLOSING}|%)[{ASCII_STOPS},;]{_CLOSING}?(?={FOOTNOTE_NUMBER}$)",
            # late;we
            rf"(?:[\w.]|{_CLOSING})[,;](?=[^\W\d_]{{2}})",
            # said:“Go
            r"[^\W\d_][,;:.](?=[“(][^\W\d_])",
            # (twice)before
            r"\w\w\)(?=[^\W\d_]{3})",
        )
    )
)
# A long dash, hyphens that stand for one, or a short dash after punctuation.
_DASH = re.compile(rf"—+|(?<=[^\s-])--+(?=[^\s>-])|(?<=[{ASCII_STOPS},;\"”)])–")
_LETTER = rf"(?:[^\W\d_]|[{COMBINING}])"
# Punctuation of other scripts, which no word has inside it. A number may have a comma, a colon or
# a point, and U+FE0F makes an emoji of a mark.
_SCRIPT_MARK = re.compile(
    any_of(beyond_ascii(STOPS + PAUSES + OPENING_BRACKETS + CLOSING_BRACKETS))
    + r"(?!(?<=\d[，：．،․﹐﹒﹕])\d|\ufe0f)"
)
# Spanish's inverted marks, which always open a sentence or a clause.
_INVERTED = re.compile("[¿¡]")
# Latin punctuation between two words of any script. The groups are the mark and the two letters
# after it, of which the second may be missing.
_LATIN_MARK = re.compile(
    rf"(?:(?<=[\w{COMBINING}]{{2}})|(?<=[\"'”’»)\]%{CHINESE_OR_JAPANESE}]))"
    rf"([.…]+|[!?,;]+)[\"'”’»)\]]?(?=[\"“«„(]?([^\W\d_])({_LETTER})?)"
)
# An abbreviation of several short parts, as in Hindi's बी.जे.पी.
_ABBREVIATION = re.compile(rf"\W*(?:{_LETTER}{{1,3}}\.){{2,}}{_LETTER}{{0,2}}\W*")
# A part of a Chinese or Japanese clause that goes on after it.
_CLAUSE_PART = re.compile(f"[{CHINESE_OR_JAPANESE}]{{{CLAUSE_PART}}}(?=[{CHINESE_OR_JAPANESE}])")
# What shows that a string is an address or a path.
_ADDRESS = re.compile(r"[a-z]://|www\.|\w@\w|\\")


def script_cuts(run: str) -> list[int]:
    """Give the offsets, in order, at which to part a string that is not all ASCII.

    The string has no whitespace. `glue_cuts` knows only English's punctuation and capitals.
    """
    cuts = {edge for mark in _SCRIPT_MARK.finditer(run) for edge in mark.span()}
    cuts.update(mark.start() for mark in _INVERTED.finditer(run))
    cuts.update(part.end() for part in _CLAUSE_PART.finditer(run))
    if not _ADDRESS.search(run) and not _ABBREVIATION.fullmatch(run):
        for mark in _LATIN_MARK.finditer(run):
            first, second = mark[2], mark[3] or ""
            if not (first.isupper() or first.islower()):  # a script with no capitals
                cuts.update(mark.span(1) if second else ())
            elif first.isupper() and (second.islower() or not (second or first.isascii())):
                cuts.add(mark.end())
    return sorted(cuts)


def glue_cuts(run: str) -> Iterator[int]:
    """Yield the offsets, in any order, at which to part a string that has no whitespace."""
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
    """Give the cuts at joints and around dashes. Only a long dash cuts a name."""
    cuts = [joint.end() for joint in _JOINT.finditer(text)]
    dashes = [edge for dash in _DASH.finditer(text) for edge in dash.span()]
    names = [name.span() for name in _NAME_WITHIN.finditer(text)] if cuts or dashes else []
    cuts = [cut for cut in (*cuts, *dashes) if not any(start < cut < end for start, end in names)]
    return cuts + [cut for cut in dashes if "—" in text[max(0, cut - 1) : cut + 1]]
