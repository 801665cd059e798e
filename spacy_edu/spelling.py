"""One spelling for the typographic variants of a word, so that they cannot move a boundary."""

import re
import unicodedata
from functools import lru_cache

ESCAPED_BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛‹›`´ʼ", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑−", "-")
    | {"―": "—"}
)
_UNSEEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zs", "Zl", "Zp"})
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
# Far longer than any real word; bounds the cost of an endless one.
_LONGEST_WORD = 60


def plain_spelling(word: str) -> str:
    """The word with straight quotes, one kind of dash and no invisible characters."""
    word = ESCAPED_BRACKETS.get(word, word)[:_LONGEST_WORD]
    return word if word.isascii() and word.isalnum() else _normalised(word)


@lru_cache(maxsize=4096)
def _normalised(word: str) -> str:
    word = unicodedata.normalize("NFKC", word.translate(_PLAIN_MARKS))
    word = "".join(c for c in word if unicodedata.category(c) not in _UNSEEN_CATEGORIES)
    return re.sub("--+", "—", word.replace("''", '"'))


def without_lone_surrogates(text: str) -> str:
    """JSON and Python can spell half of a surrogate pair, which spaCy cannot store."""
    return _LONE_SURROGATE.sub("\ufffd", text)
