"""Finds the language of a text, with the library py3langid.

The library goes by rare characters more than by common words. So it gets only the text's own prose,
without the formulas, names and quotations that come from another script or language.
"""

import re
from functools import cache
from typing import Any

import regex

from ..errors import EduError
from .languages import COMMONEST_IN_ENGLISH, ENGLISH, without_code

# The value of `lang` that has each document's language found.
DETECTED = "auto"
_SAMPLE_CHARACTERS, _SAMPLES = 1000, 3
# A few words can look like any language, and a wrong guess may start a large download.
_LEAST_PROBABILITY = 0.5
_NO_LANGUAGE = "zxx"
# The library tells apart some varieties that have one code in spaCy.
_STANDARD = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "pcm": ENGLISH}

_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{Inherited}]*")
_OTHER_WORD = regex.compile(r"[\p{L}--\p{Latin}][\p{L}\p{M}--\p{Latin}]*", regex.VERSION1)
# What no language owns: TeX, signs, and Greek letters that stand alone or in a term such as 5 μm.
_FORMULA = regex.compile(
    r"\$\$?[^$\n]*[\\^_=][^$\n]*\$\$?|\\[A-Za-z]+|[\p{Math}--\p{ASCII}--\p{Greek}]"
    r"|(?<!\p{Greek})\p{Greek}{1,2}(?!\p{Greek}|\s\p{Greek}{3})(?<!\p{Greek}{3}\s\p{Greek}+)",
    regex.VERSION1,
)
_QUOTATION = re.compile(r'"[^"\n]*"|[“„][^“”\n]*[“”]|«[^«»\n]*»|「[^「」\n]*」|(?m:^>.*)')
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
# A capitalised word with an accent, such as Dvořák.
_ACCENTED_NAME = regex.compile(r"\b(?=\p{Lu})\w*[\w--\p{ASCII}]\w*", regex.VERSION1)


def detected_language(text: str) -> str:
    """Give the code of a text's language. Text in Latin letters that leaves a doubt is English."""
    prose = _without_quotations(_FORMULA.sub(" ", _sample(text)))
    is_latin = _is_latin(prose)
    prose = (_OTHER_WORD if is_latin else _LATIN_WORD).sub(" ", prose)
    if is_latin and "".join(_LATIN_WORD.findall(bare := _ACCENTED_NAME.sub(" ", prose))).isascii():
        prose = bare
    language, probability = language_identifier().classify(" ".join(prose.split()))
    if language == _NO_LANGUAGE or (is_latin and probability < _LEAST_PROBABILITY):
        return ENGLISH
    return str(_STANDARD.get(language, language))


def _sample(text: str) -> str:
    """Take prose from several places, as a text may open with an abstract in another language."""
    step = max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES)
    parts = (text[start : start + _SAMPLE_CHARACTERS] for start in range(0, _SAMPLES * step, step))
    return without_code("".join(parts))


def _without_quotations(text: str) -> str:
    """Leave out the quotations, unless the text is little else."""
    rest = _QUOTATION.sub(" ", text)
    letters = sum(map(str.isalpha, rest))
    return rest if letters >= max(12, sum(map(str.isalpha, text)) / 4) else text


def _is_latin(prose: str) -> bool:
    """Tell whether the sentences are in Latin letters, whatever their names and terms are in."""

    def weight(words: list[str]) -> float:
        return sum(len(word) / (4 if word.istitle() else 1) for word in words)

    latin = _LATIN_WORD.findall(prose)
    # Other scripts borrow Latin terms freely, but not English's commonest words, except in titles.
    telling = {*COMMONEST_IN_ENGLISH, "is", "in"} - {"the", "of"}
    english = sum(word in telling for word in latin)
    # A syllable's character says about as much as three letters do.
    other = weight(_OTHER_WORD.findall(prose)) + 2 * len(_SYLLABLE.findall(prose))
    return weight(latin) + 15 * english >= 1.5 * other


@cache
def language_identifier() -> Any:
    """Load the library's model, or say which extra to install."""
    try:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier
    except ImportError as error:
        raise EduError(
            "Finding each text's language needs an extra. In a clone of spacy-edu: pip install "
            '".[languages]"'
        ) from error
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
