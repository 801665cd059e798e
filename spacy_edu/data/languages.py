"""Language codes, the characters of some scripts, and a cheap test for text that is not English."""

import re
from collections import Counter

ENGLISH, ANY_LANGUAGE = "en", "xx"
# The next four are ranges, for use between a regular expression's square brackets.
# Ideographs and their punctuation, between which no spaces are written. Stored models depend on it.
UNSPACED = "\u3001-\u303f\u3400-\u9fff\uf900-\ufaff"
# The letters of Chinese and Japanese: ideographs and kana.
CHINESE_OR_JAPANESE = "\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Thai, Lao, Burmese, Khmer, kana and Hangul, which write fewer spaces than they have words.
SPARSELY_SPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u1100-\u11ff\uac00-\ud7a3"
# Accents, vowel signs and joiners. They are parts of words, but `\w` does not match them.
COMBINING = (
    "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0670\u0900-\u0963\u0981-\u0df3"
    "\u0e31-\u0e3a\u0e47-\u0e4e\u102b-\u103e\u17b6-\u17d3\u200c\u200d"
)
# A tokenizer that knows no Chinese or Japanese gets a long clause of theirs in parts of this many
# letters, so that a chunk can end inside the clause.
CLAUSE_PART = 10

# The test reads this many characters from a text's start.
_SAMPLE = 1500
# It judges no fewer letters than these, in the Latin script and in any other.
_LEAST_LATIN_LETTERS, _LEAST_OTHER_LETTERS = 300, 200
_WORD = re.compile(r"[^\W\d_]+")
# A character that code has more often than prose has.
_CODE = re.compile(r"[{}=_<>#/\\\[\]$*]")
# What shows nothing of the language: fenced and inline code, addresses, links' brackets and tags.
_NO_LANGUAGE = re.compile(
    r"(?s:```.*?(?:```|\Z))|`[^`\n]+`|\]\([^()\s]*\)|https?://[!-~]+|<[^<>]+>"
)
# In a line of code, whose comment may be in any language: an assignment, a call, a brace or a
# comment's mark, after nothing but ASCII.
_LINE_OF_CODE = re.compile(r"[\t -~]*?(?: = |[{};] |\) *[#/;]|\S +(?:#|//) )")
# Prose has semicolons and formulas too, but also five words in a row outside any comment or string.
_FIVE_WORDS = re.compile(r"""(?:(?!//|/\*)[^#"])*?(?<!\S)(?:[^\W\d_]+,? ){4}[^\W\d_]""")
_LATIN = re.compile("[a-z\u00df-\u024f\u1e00-\u1eff]")
_OTHER_LETTER = re.compile(f"[^\\W\\d_\0-\u024f\u1e00-\u1eff]|[{COMBINING}]")
# A character that stands for a whole syllable: Chinese, Japanese or Korean.
_SYLLABLE = re.compile(f"[{CHINESE_OR_JAPANESE}\uac00-\ud7a3]")
_LATIN_WORD = re.compile("[a-z]+")
COMMONEST_IN_ENGLISH = frozenset(
    "the of and to that it you with this for are have not be was he she we".split()
)
_COMMONEST = {
    "de": "der die das und ist nicht ein eine den mit von zu sich auf für dass auch im dem es wir",
    "es": "de la que el en los las del se por un una con para es al su como más lo pero",
    "eu": "eta da ez du bat dira ere izan zen dute baina edo hau egin behar dela duen",
    "fr": "de la le les et des en un une du que est qui dans pour pas au il sur ne nous",
    "it": "di che il la un una per non del della le si con da gli è sono nel ha alla",
    "nl": "de het een van en dat niet op te zijn voor met die er aan ook maar om hij",
    "pl": "nie się na że jest jak ale po od za co tak przez dla czy oraz są",
    "pt": "de que do da em um uma para com não os se na por mais dos ao foi das",
    "sv": "och att det som en på är av för med till den har inte om ett jag",
    "tr": "ve bir bu için da de ile çok daha olarak gibi ama en kadar sonra olan",
}


def are_different(language: str, other: str) -> bool:
    """Tell whether two codes name different languages. "xx" goes with any language."""
    return language != other and ANY_LANGUAGE not in (language, other)


def is_plainly_not_english(text: str) -> bool:
    """Tell whether a text starts in another script, or with another language's commonest words.

    A short text never counts, and neither does code.
    """
    sample = text[:_SAMPLE].lower()
    if not sample.isascii() and _is_in_another_script(sample):
        return True
    return " the " not in sample and _has_another_languages_words(sample)


def without_code(text: str) -> str:
    """Leave out code, addresses and tags, which show nothing of a text's language."""
    lines = _NO_LANGUAGE.sub(" ", text).splitlines()
    return "\n".join(
        line for line in lines if not _LINE_OF_CODE.match(line) or _FIVE_WORDS.match(line)
    )


def _is_in_another_script(sample: str) -> bool:
    """Tell whether the prose is in a script other than the Latin one, but for names and terms."""
    if len(_OTHER_LETTER.findall(sample)) < _LEAST_OTHER_LETTERS / 3:
        return False
    prose = without_code(sample)
    # A syllable's character says about as much as three letters do.
    other = len(_OTHER_LETTER.findall(prose)) + 2 * len(_SYLLABLE.findall(prose))
    latin = len(_LATIN.findall(prose))
    if other < max(_LEAST_OTHER_LETTERS, latin / 2):
        return False
    # Terms may be many, but only English sentences bring English's commonest words with them.
    telling = COMMONEST_IN_ENGLISH - {"the", "of"}  # names and titles have these two as well
    english = sum(word in telling for word in _LATIN_WORD.findall(prose))
    return other > 3 * latin or english < 0.005 * (other + latin)


def _has_another_languages_words(sample: str) -> bool:
    """Tell whether the commonest words of some other language are frequent, and English's rare."""
    words = Counter(_WORD.findall(sample))
    letters, count = sum(map(len, words.elements())), words.total()
    if letters < _LEAST_LATIN_LETTERS or len(_CODE.findall(sample)) > 0.02 * letters:
        return False
    if sum(words[word] for word in COMMONEST_IN_ENGLISH) > 0.03 * count:
        return False
    by_language = (
        [words[word] for word in commonest.split() if word in words]
        for commonest in _COMMONEST.values()
    )
    return any(len(counts) >= 5 and sum(counts) >= 0.08 * count for counts in by_language)
