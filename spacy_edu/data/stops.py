"""The one definition of a sentence's stop, and of the marks around one, in any script.

The marks come from Unicode's properties. Each set is a string, to test a character with `in`.
A name in the singular is a pattern, which matches one such mark in a regular expression.
"""

import re
import unicodedata
from array import array

import regex

# Unicode's punctuation lies in its first two planes.
_CHARACTERS = array("I", range(0x20000)).tobytes().decode("utf-32", "ignore")
_PUNCTUATION = "".join(regex.findall(r"\p{Punctuation}+", _CHARACTERS))
del _CHARACTERS


def _marks(properties: str) -> str:
    return "".join(regex.findall(properties, _PUNCTUATION, regex.VERSION1))


def any_of(marks: str) -> str:
    """Give a pattern that matches any one of these marks."""
    exact = f"[{re.escape(marks)}]"
    basic = re.escape("".join(mark for mark in marks if mark <= "\uffff"))
    # `re` tries the marks beyond U+FFFF one by one, so a quick test comes first.
    return exact if max(marks) <= "\uffff" else f"(?:[{basic}\U00010000-\U0001ffff](?<={exact}))"


def beyond_ascii(marks: str) -> str:
    """Keep the marks that are not ASCII, which code, numbers and addresses never use."""
    return "".join(mark for mark in marks if not mark.isascii())


# What ends a sentence: . ! ? 。 । ؟ ። and some 160 more.
STOPS = _marks(r"\p{Sentence_Terminal}")
# The stops that neither ask nor exclaim.
FULL_STOPS = "".join(
    stop for stop in STOPS if not re.search("QUESTION|EXCLAM|INTERRO", unicodedata.name(stop, ""))
)
# For patterns that rest on English spelling, and for text that a program wrote.
ASCII_STOPS = "".join(filter(str.isascii, STOPS))
# What ends a part of a sentence: commas, colons and semicolons.
PAUSES = _marks(r"[\p{Terminal_Punctuation}--\p{Sentence_Terminal}]")
QUOTATION_MARKS = _marks(r"\p{Quotation_Mark}")
# Closing brackets, and every quotation mark that closes in some language, as “ does in German.
CLOSERS = _marks(r"[\p{Close_Punctuation}[\p{Quotation_Mark}--\p{Open_Punctuation}]]")
# Opening brackets, and every quotation mark that opens in some language.
OPENERS = _marks(r"[\p{Open_Punctuation}[\p{Quotation_Mark}--\p{Close_Punctuation}]]")
# The closers and openers whose shape leaves no doubt, such as ) 」 and „.
CLOSING_BRACKETS, OPENING_BRACKETS = _marks(r"\p{Pe}"), _marks(r"\p{Ps}")
# The quotation marks that close in English and Chinese, such as ”, and open in some languages.
FINAL_QUOTES = _marks(r"\p{Final_Punctuation}")
# The marks of Chinese and Japanese, which are as wide as a letter and need no space beside them.
WIDE_MARKS = _marks(r"[\p{ea=Wide}\p{ea=Fullwidth}\p{ea=Halfwidth}]")

STOP, PAUSE, CLOSER, OPENER = map(any_of, (STOPS, PAUSES, CLOSERS, OPENERS))
# French writes a space before a closing quotation mark.
_AFTER_STOP = CLOSERS + " \t\r\n\u00a0\u202f\u3000\u200e\u200f"


def final_mark(text: str) -> str:
    """Give a text's last character, less any closing marks and spaces. It is "" if none is left."""
    return text.rstrip(_AFTER_STOP)[-1:]


def ends_with_stop(text: str, *, also: str = "") -> bool:
    """Tell whether a text ends with a stop or an ellipsis, less any closing marks and spaces.

    `also` holds other marks that count, such as a colon.
    """
    mark = final_mark(text)
    return bool(mark) and mark in f"{STOPS}…{also}"
