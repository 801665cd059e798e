"""Finds the language of a text, with the library py3langid."""

from functools import cache
from typing import Any

from ..errors import EduError
from .languages import ENGLISH, without_code

# The value of `lang` that has each document's language found.
DETECTED = "auto"
_SAMPLE_CHARACTERS, _SAMPLES = 1000, 3
# A few words can look like any language, and a wrong guess may start a large download.
_LEAST_PROBABILITY = 0.5
_NO_LANGUAGE = "zxx"
# The library tells apart some varieties that have one code in spaCy.
_STANDARD = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "pcm": ENGLISH}


def detected_language(text: str) -> str:
    """Give the code of a text's language. Text in Latin letters that leaves a doubt is English."""
    sample = _sample(text)
    language, probability = language_identifier().classify(sample)
    if language == _NO_LANGUAGE:
        return ENGLISH
    is_latin = all(character < "\u0250" for character in sample if character.isalpha())
    return (
        ENGLISH
        if is_latin and probability < _LEAST_PROBABILITY
        else _STANDARD.get(language, language)
    )


def _sample(text: str) -> str:
    """Take prose from several places, as a text may open with an abstract in another language."""
    step = max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES)
    parts = (text[start : start + _SAMPLE_CHARACTERS] for start in range(0, _SAMPLES * step, step))
    return without_code("".join(parts))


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
