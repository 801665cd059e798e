"""Finds the words and line ends of a stream, which are the same however its pieces were cut."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

# So that memory stays flat, a longer word comes in parts, and longer whitespace ends a chunk.
LONGEST_RUN = 10_000
# A letter or mark of a script that needs no spaces: Chinese, Japanese, Thai and their like.
_WIDE_MARK = r"[\p{P}&&[\p{ea=Wide}\p{ea=Fullwidth}\p{ea=Halfwidth}]]"
_UNSPACED = rf"[[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー\p{{lb=SA}}{_WIDE_MARK}]--\p{{M}}]"
_SPACE = r"[\s\x1c-\x1f]"  # as str.isspace
# A character as a reader sees it, with its accents and joiners, and with no whitespace.
_CHARACTER = rf"(?:\p{{GCB=Prepend}}|(?!{_SPACE})\X)"
_STEP = regex.compile(
    rf"(?P<line_end>[\n\u2029])|(?P<space>[{_SPACE}--[\n\u2029]]+)"
    rf"|(?P<single>(?={_UNSPACED}|—)\X)"
    # An address may have letters of any script, and a number may have a wide mark.
    rf"|(?:(?:://|www\.)(?:(?!{_WIDE_MARK}){_CHARACTER})*+|\d[，．：]"
    rf"|(?!{_UNSPACED}|—){_CHARACTER})++",
    regex.VERSION1,
)
_MAY_END_A_WORD = regex.compile(rf"[{_SPACE}{_UNSPACED}—]", regex.VERSION1)


@dataclass
class StreamWord:
    """A stretch that no chunk cuts into: a word with its punctuation, or one Chinese character.

    space: the whitespace before it.
    start: its offset in the stream.
    is_single: whether it is one character that needs no space beside it.

    The other attributes are filled in as the text goes on.

    count: how many words the stream has up to here. A single character or a mark is half a word.
    odds: the latest probability that a unit ends after it.
    ends_unit: whether a unit ends after it. It is None until that is final.
    ends_sentence: whether that unit also ends a sentence or a block.
    ends_chunk: whether that unit may not be joined to the next, as one of them is code.
    is_code: whether it stands in a fence.
    """

    space: str
    text: str
    start: int
    is_single: bool
    count: float = 0
    odds: float = 0
    ends_unit: bool | None = None
    ends_sentence: bool = False
    ends_chunk: bool = False
    is_code: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def text_of(words: list[StreamWord]) -> str:
    """Give the text from the first of these words to the last."""
    return "".join(word.space + word.text for word in words)[len(words[0].space) :]


class WordScanner:
    """Takes a stream's pieces, and gives each word as soon as the next character has ended it."""

    def __init__(self) -> None:
        self._rest, self._offset, self._space = "", 0, ""

    def steps(self, piece: str, *, is_last: bool = False) -> Iterator[StreamWord | str]:
        """Yield each finished word. At a line's end, yield the whitespace since the last word.

        Whitespace is also yielded when it reaches LONGEST_RUN, and the rest of it is dropped.
        """
        text = self._rest = self._rest + piece
        # A long word must not be read again for each of its characters.
        is_long = len(text) - len(piece) > 100 and len(text) <= LONGEST_RUN
        if is_long and not is_last and not _MAY_END_A_WORD.search(piece):
            return
        position = 0
        while step := _STEP.match(text, position, position + LONGEST_RUN + 1):
            found, kind = step[0], step.lastgroup
            if kind not in ("space", "line_end"):
                if len(found) > LONGEST_RUN:
                    found = "".join(regex.findall(r"\X", found)[:-1]) or found[:-1]
                elif step.end() == len(text) and not is_last:
                    break
                yield StreamWord(self._space, found, self._offset + position, kind == "single")
                self._space = ""
            elif len(self._space) < LONGEST_RUN:
                self._space = (self._space + found)[:LONGEST_RUN]
                if kind == "line_end" or len(self._space) == LONGEST_RUN:
                    yield self._space
            position += len(found)
        self._rest, self._offset = text[position:], self._offset + position
