"""Joins lines into running text. A hyphen at a line's end goes, unless the word has it anyway."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from ....data.languages import UNSPACED
from ..blocks import Run
from .lines import PdfLine

_HYPHENS = "-‐‑\xad"
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(rf"\b([^\W\d_]+)[{_HYPHENS}](?=([^\W\d_]+))")
_BROKEN = re.compile(rf"(\S*?)([^\W\d_]*)[{_HYPHENS}]$")
_UNSPACED = re.compile(f"[{UNSPACED}\u3040-\u30ff\uff00-\uffef]")
_KOREAN = re.compile("[가-힣]")
_OPEN_ADDRESS = re.compile(r"(?:https?:|www\.)\S*[/_=&?#%:]$|https?:$|www\.$")
_BROKEN_ADDRESS = re.compile(r"(?:https?://|www\.)\S*\.$")
# After these, the hyphen stands for a part that the next word shares: "short- and long-term".
_CONJUNCTIONS = ("and", "or", "to", "und", "oder", "bzw", "en", "og", "och")
_PREFIXES = frozenset("anti co ex multi neo non post pre pro pseudo quasi re semi self".split())
# Words that end more names and rare words than compounds.
_ENDINGS = frozenset(
    "able al ally ant ate ed er ers es ess ful ham ing ion ions ish ism ist land less ly man men "
    "ness or ship son ted ten ties ton tor ville".split()
)


@cache
def _english() -> Mapping[str, int]:
    """Give English words, in lower case, with their frequencies."""
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary


class Joiner:
    """Joins a document's lines. How the document spells a word elsewhere counts most."""

    def __init__(self, lines: Sequence[PdfLine]) -> None:
        self._words: Counter[str] = Counter()
        self._compounds: Counter[tuple[str, str]] = Counter()
        breaks: list[tuple[str, str]] = []
        stem = ""
        for line in lines:
            text = line.text.lower()
            words = _WORD.findall(text)
            self._compounds.update(_COMPOUND.findall(text))
            if stem and words and line.text[0].islower():
                breaks.append((stem, words.pop(0)))
            is_broken = words and text[-1] in _HYPHENS and text[-2:-1].isalpha()
            stem = words.pop() if is_broken else ""
            self._words.update(words)
        self._is_english = sum(self._words[w] for w in ("the", "and", "of", "to")) > (
            0.03 * self._words.total()
        )
        self._keeps_spaces = sum(line.follows_space for line in lines) > 0.2 * len(lines)
        # Word and browsers break a line only at a hyphen that is there anyway, unless told to.
        whole = sum(
            self._is_word(start + end) and not (self._is_word(start) and self._is_word(end))
            for start, end in breaks
        )
        self._hyphenates = whole >= max(1, len(breaks) / 6) or (
            not self._is_english and len(breaks) > 0.04 * len(lines)
        )

    def _is_inside_korean_word(self, last_word: str, line: PdfLine) -> bool:
        """Korean breaks a line anywhere, so only a space in the file shows a word's end."""
        is_korean = _KOREAN.match(last_word[-1:]) and _KOREAN.match(line.text)
        return bool(is_korean) and self._keeps_spaces and not line.follows_space

    def runs(self, lines: Sequence[PdfLine]) -> list[Run]:
        """Give the text of these lines as one line."""
        runs: list[Run] = []
        for before, line in zip([None, *lines], lines, strict=False):
            if before:
                last_word = before.text.rpartition(" ")[2][-100:]
                if last_word[-1:] in _HYPHENS and len(last_word) > 1:
                    ending = self._after_hyphen(last_word, line.text)
                    runs[-1] = runs[-1]._replace(text=runs[-1].text[:-1] + ending)
                elif _needs_space(last_word, line.text) and not self._is_inside_korean_word(
                    last_word, line
                ):
                    runs.append(Run(" ", is_struck=runs[-1].is_struck and line.runs[0].is_struck))
            runs += [run._replace(page=line.page) for run in line.runs]
        return runs

    def _after_hyphen(self, broken: str, following: str) -> str:
        """Give what stands in place of the hyphen that ends a line: nothing, "-" or "- "."""
        parts, next_word = _BROKEN.match(broken), _WORD.match(following)
        if broken[-1] == "\xad":
            return ""
        if not parts or not next_word:
            return "-"
        opening, start, end = parts[1], parts[2], next_word[0]
        is_whole_word = following[len(end) :].startswith((" ", ". "))
        if end in _CONJUNCTIONS and is_whole_word and not self._is_word((start + end).lower()):
            return "- "
        if not start or ("/" in opening and "." in opening):  # a number, or an address
            return "-"
        if end[0].isupper() and not (start.isupper() and end.isupper()):
            return "" if self._words[(start + end).lower()] else "-"
        is_in_compound = opening[-1:] == "-" or following[len(end) :][:1] == "-"
        return "-" if self._is_compound(start, end, is_in_compound) else ""

    def _is_compound(self, written_start: str, written_end: str, is_in_compound: bool) -> bool:
        start, end = written_start.lower(), written_end.lower()
        solid, hyphenated = self._words[start + end], self._compounds[start, end]
        if solid != hyphenated:
            return hyphenated > solid
        are_words = (start in _PREFIXES or self._is_word(start)) and self._is_word(end)
        if not self._hyphenates:
            return are_words or not self._is_word(start + end)
        if len(start) == 1 or (written_start.isupper() and written_end.islower()):
            return True  # no typesetter breaks off one letter
        if self._is_word(start + end):
            return False
        if is_in_compound or not self._is_english:
            return is_in_compound and are_words
        is_name = written_start.istitle() and min(len(start), len(end)) < 4
        is_short = start not in _PREFIXES and len(start) < 3
        return (
            are_words
            and end not in _ENDINGS
            and len(end) > 1
            and not (is_short or (is_name and start not in _PREFIXES))
        )

    def _is_word(self, word: str) -> bool:
        if word in self._words:
            return True
        if not self._is_english:
            return False
        # The list has American spellings.
        american = word.replace("our", "or").replace("isa", "iza").replace("ise", "ize")
        return word in _english() or american.replace("ising", "izing") in _english()


def _needs_space(last_word: str, following: str) -> bool:
    """Tell whether a space stood where the line was broken."""
    if _UNSPACED.match(last_word[-1:]) and _UNSPACED.match(following):
        return False
    if len(last_word) > 1 and last_word[-1] in "—–/" and not _OPEN_ADDRESS.search(last_word):
        return False
    first_word = following.partition(" ")[0]
    if _OPEN_ADDRESS.search(last_word):  # it may be complete
        return last_word[-1] == "/" and first_word.rstrip(".,;)").isalpha() and last_word[-2] != "/"
    if _BROKEN_ADDRESS.search(last_word):
        return not first_word[:1].islower()
    return not (first_word[:1] == "—" and len(first_word) > 1)
