"""Language codes, and a cheap test for text that is plainly not English."""

import re
from collections import Counter

ENGLISH, ANY_LANGUAGE = "en", "xx"
# Ideographs and their punctuation, between which no spaces are written.
UNSPACED = "\u3001-\u303f\u3400-\u9fff\uf900-\ufaff"

_SAMPLE, _LEAST_LETTERS = 1500, 300
_WORD, _CODE = re.compile(r"[^\W\d_]+"), re.compile(r"[{}=_<>#/\\\[\]$*]")
_LATIN = re.compile("[a-z\u00df-\u024f\u1e00-\u1eff]")
_ENGLISH = frozenset(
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


def is_plainly_not_english(text: str) -> bool:
    """By its start: another script, or another language's commonest words. Code never is."""
    sample = text[:_SAMPLE].lower()
    if len(sample) < _LEAST_LETTERS or " the " in sample:
        return False
    words = Counter(_WORD.findall(sample))
    letters, count = "".join(words.elements()), words.total()
    if len(letters) < _LEAST_LETTERS or len(_CODE.findall(sample)) > 0.02 * len(letters):
        return False
    if len(_LATIN.findall(letters)) < 0.2 * len(letters):
        return True
    if sum(words[word] for word in _ENGLISH) > 0.03 * count:
        return False
    found = ([words[word] for word in own.split() if word in words] for own in _COMMONEST.values())
    return any(len(own) >= 5 and sum(own) >= 0.08 * count for own in found)
