"""Tells a full sentence from a fragment by its punctuation and words. There is no tagger here."""

import re
from collections.abc import Sequence

from .words import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    is_past_verb,
    word_set,
    words_of,
)

# Quotation marks, brackets, Markdown's emphasis and citations may follow a sentence's stop.
_AFTER_STOP = r"""(?: ?["'”“’»」』)）*_]|\s?\[[\w ,–-]{1,20}\]){0,12}$"""
_STOP = re.compile(rf"[.!?。！？؟।۔]{_AFTER_STOP}")
_ELLIPSIS = re.compile(rf"\.\s?\.{_AFTER_STOP}")
_QUESTION_MARK = re.compile(rf"[?？؟]{_AFTER_STOP}")
_TAIL = 80  # characters at a text's end that are searched for its stop
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)+\.? [A-Z][a-z]")
_FIRST_LETTER = re.compile(r"[^\W_]|`")
_OPENS_SUBCLAUSE = re.compile(
    r"\W*(?:(?:and|but|or|not|only|just|even|especially|mainly) ){0,2}"
    r"(?:because|although|though|whereas|while|if|unless|until|when|where|since|after|before|"
    r"provided|providing|assuming|except|as long as|as if|so that|in order to|such as|to)\b",
    re.I,
)
_OPENS_RELATIVE_CLAUSE = re.compile(r"\W*(?:which|whose|whom|who|that (?:the|an?|he|she))\b", re.I)
_SUBJECTS = word_set("i we you he she it they there this that what who let")
_OBJECTS = (DETERMINERS - {"that"}) | word_set("me us him them it you")
_COMMON_VERBS = word_set(
    "be go get make take come give know think see say tell find keep let put cut set hit shut "
    "quit hurt cost mean need want seem become remain include contain require allow provide "
    "depend belong consist exist live die lie grow rise fall eat apply add avoid ask try bring "
    "hold leave lose pay receive sell buy send speak spend teach understand win write read run "
    "meet occur happen involve offer prevent protect reduce improve cause help work use show "
    "hope claim believe agree disagree argue insist suggest consider look wear choose remove stir "
    "mix rinse pull expect ensure"
)


def has_final_stop(text: str) -> bool:
    """Tell whether a text ends as a sentence does, with a full stop or the like."""
    return bool(_STOP.search(text[-_TAIL:]))


def is_question(text: str) -> bool:
    """Tell whether a text ends with a question mark."""
    return bool(_QUESTION_MARK.search(text[-_TAIL:]))


def starts_in_lower_case(text: str) -> bool:
    """Tell whether a text's first word has only small letters, unlike "The", "iPhone" or "42"."""
    first = _FIRST_LETTER.search(text)
    return bool(first and first[0].islower() and text[first.start() :].split()[0].islower())


def is_full_sentence(text: str, edu_count: int, *, is_english: bool) -> bool:
    """Tell whether a text has a final stop and, if it is in English, a main clause."""
    if not has_final_stop(text) or _ELLIPSIS.search(text[-_TAIL:]):
        return False
    if _SECTION_NUMBER.match(text) or text.lstrip("([").startswith(("...", "…")):
        return False
    if not is_english:
        return len(words_of(text)) > 1
    if _OPENS_RELATIVE_CLAUSE.match(text) and not is_question(text):
        return False
    if _OPENS_SUBCLAUSE.match(text) and edu_count == 1 and "," not in text:
        return is_question(text)
    return has_verb(text)


def has_verb(text: str) -> bool:
    """Guess whether a text has a finite verb or a command, by each word and its neighbours."""
    words, capitalised = words_of(text), set(words_of(" ".join(re.findall(r"\b[A-Z]\w*", text))))
    return len(words) > 1 and any(
        _is_verb(words, index, is_capitalised=word in capitalised)
        for index, word in enumerate(words)
    )


def _is_verb(words: Sequence[str], index: int, *, is_capitalised: bool) -> bool:
    word, before = words[index], words[index - 1] if index else ""
    after = words[index + 1] if index + 1 < len(words) else ""
    if word == "'s":
        return before in _SUBJECTS or before == "here"
    if is_capitalised and index:
        return False
    if word in AUXILIARIES:
        return True
    if word in FUNCTION_WORDS or not word.isalpha() or before in PREPOSITIONS:
        return False
    if before in _SUBJECTS or word in _COMMON_VERBS:
        return before not in DETERMINERS or before in ("this", "that")
    if before in DETERMINERS or word.endswith("ing"):
        return False
    if after in _OBJECTS:
        return True
    if not index:
        return False
    if is_past_verb(word):
        return after != "by"
    if _ends_in_s(word):
        return bool(after) or word[:-1] in _COMMON_VERBS or words[0] in DETERMINERS
    return _ends_in_s(before) or before in ("people", "children", "men", "women", "police")


def _ends_in_s(word: str) -> bool:
    """Tell whether a word looks like a plural noun, or a verb in the third person."""
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
