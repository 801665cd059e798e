"""Decides where the units of a stream end, by running the usual segmenter on its latest words.

One such run is a look. When to look, and at which words, depends on the text alone. The result is
therefore the same however the text was cut into pieces.
"""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise

from ..data.blank_lines import has_blank_line
from ..data.document import Document, Presets
from ..data.kinds import ITEM, PARAGRAPH, QUOTE
from ..data.stops import ends_with_stop
from ..edu.analysis import Analysis
from ..errors import result_of
from ..layout.structure import with_structure
from ..layout.unfinished import OpenFence, unclosed_markup
from ..run.engine import Engine
from .scanner import StreamWord, text_of

# These were chosen on GUM dev. A boundary this likely is final after one more word.
SURE = 0.6
# Any other is final after this many, and gets a look then if it is at least DOUBTFUL.
LOOKAHEAD, DOUBTFUL = 4, 0.3
# Looks are this many words apart at a unit's start, and come closer as more words are waiting.
# Punctuation brings a look forward.
LONGEST_STRIDE, SHORTEST_STRIDE, CLOSER_BY_WORD = 8, 3, 0.4
# The model reads from the start of the sentence, or else of a unit, that lies at most MOST_CONTEXT
# words before the first open place. A unit's start must lie at least LEAST_CONTEXT before it.
LEAST_CONTEXT, MOST_CONTEXT = 6, 16
# The layout reads this many characters more, to tell a wrapped line from one that was ended.
_LEAST_FOR_LAYOUT, _MOST_FOR_LAYOUT = 200, 1000
# A longer word is a unit that no model reads.
_LONGEST_WORD = 500
# Stands for the next word after a stop or a line's end. "Dr." and "Fig." both lead on to a digit.
_NEXT_WORD = "1"
# A shorter word may be an abbreviation that nobody has listed, such as "tbsp.".
_WORD_AND_FULL_STOP = re.compile(r"[^\W\d_]{5}\.$")


class BoundaryFinder:
    """Takes one text's words, and sets each one's `ends_unit` as soon as that is final."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # The latest words, and the index of the first whose end is not decided.
        self._words: list[StreamWord] = []
        self._open = 0
        self._tokens: list[tuple[int, int]] = []  # those of the last look
        # Counts of words: now, for the next look, at the last look, and at the last unit's end.
        self._count = self._due = self._seen = self._last_cut = 0.0
        self._fence: OpenFence | None = None
        # The start of the current line, with its indentation, and the offset of its first word.
        self._line, self._line_start = "", 0

    def add(self, word: StreamWord) -> bool:
        """Take the next word. Tell whether anything may have been decided."""
        if not self._line:
            self._line, self._line_start = word.space.rpartition("\n")[2] + word.text, word.start
        elif len(self._line) < _MOST_FOR_LAYOUT:
            self._line += word.space + word.text
        if self._fence:
            self._words, self._open, word.is_code = [word], 0, True
            return False
        if len(word.text) > _LONGEST_WORD:
            self.end_block()
            self._words, self._open = [], 0
            word.odds, word.ends_unit = 1.0, True
            return True
        # A number at a line's start may be a list's marker.
        is_of_a_word = str.isalpha if word.start == self._line_start else str.isalnum
        is_whole = not word.is_single and any(map(is_of_a_word, word.text))
        if self._words and not (self._words[-1].text[-1] + word.text[0]).isalnum():
            self._due = min(self._due, self._count + 1)
        self._count = word.count = self._count + (1 if is_whole else 0.5)
        self._words.append(word)
        if self._has_plain_full_stop(word):
            self._look(after=" ")
        elif self._count >= self._due:
            self._look()
        else:
            return False
        return True

    def end_line(self, space: str) -> bool:
        """Take a line's end, with all the whitespace since the last word. Answer as `add` does."""
        line, self._line = self._line, ""
        if not self._words or (self._fence and not self._fence.is_closed_by(line)):
            return False
        if self._fence:
            self._end_unit(self._words[-1], is_beside_code=True)
            self._words, self._open, self._fence = [], 0, None
        elif line and (fence := OpenFence.at_end_of(self._text(), self._structured)):
            self._open_fence(fence)
        elif has_blank_line(space):
            self.end_block()
        elif self._words[-1].ends_unit is None:
            self._look(after=space)
        return True

    def catch_up(self) -> None:
        """Look now, unless the last look saw the latest word."""
        if self._seen < self._count and not self._fence:
            self._look()

    def end_block(self) -> None:
        """Decide all that is open, as no word will follow in this block."""
        if self._open < len(self._words) and not self._fence:
            self._look(is_last=True)
            self._end_unit(self._words[-1])
            self._open = len(self._words)

    def _open_fence(self, fence: OpenFence) -> None:
        first = bisect_left(self._words, self._line_start, key=lambda word: word.start)
        self._words, line = self._words[:first], self._words[first:]
        self.end_block()
        if self._words:
            self._end_unit(self._words[-1], is_beside_code=True)
        for word in line:
            word.ends_unit, word.is_code = False, True
        self._words, self._open, self._fence = line[-1:], 0, fence

    def _end_unit(self, word: StreamWord, *, is_beside_code: bool = False) -> None:
        word.odds, word.ends_unit, word.ends_sentence = 1.0, True, True
        word.ends_chunk, self._last_cut = is_beside_code, self._count
        self._due = self._next_look()

    def _next_look(self) -> float:
        """Give the count of words at which to look again."""
        waiting = self._count - self._last_cut
        stride = max(SHORTEST_STRIDE, int(LONGEST_STRIDE - CLOSER_BY_WORD * waiting))
        if not self._last_cut and waiting < MOST_CONTEXT:
            stride = 1  # a listener hears nothing until the first unit is out
        doubtful = (word for word in self._words[self._open : -1] if word.odds >= DOUBTFUL)
        return min([self._count + stride, *(word.count + LOOKAHEAD for word in doubtful)])

    def _has_plain_full_stop(self, word: StreamWord) -> bool:
        """Tell whether a word may end its sentence with nothing to follow, such as a quote."""
        is_plain = bool(_WORD_AND_FULL_STOP.search(word.text))
        return (
            is_plain and "«" not in self._text().rpartition("»")[2]
        )  # French has a space before »

    # A look.

    def _look(self, *, after: str = "", is_last: bool = False) -> None:
        """Score the open places, and decide those that can be decided.

        `after` is whitespace that follows the last word. The place there is then scored too.
        """
        self._seen, self._due = self._count, self._count + 1
        if self._open >= len(self._words) - (not after):
            return
        context = self._forget()
        words, text = self._words[self._open :], self._text()
        base = words[-1].end - len(text)
        document = self._structured(text + after + _NEXT_WORD if after else text)
        unclosed = None if is_last else unclosed_markup(replace(document, text=text + after))
        if unclosed is not None and base + unclosed < words[0].end:
            return
        analysis = self._analysis(document, base, context.start)
        odds, units, sentences = _scores(analysis, base)

        nexts = [*(word.start for word in words[1:]), words[-1].end + len(after)]
        final = 0
        for number, (word, start) in enumerate(zip(words, nexts, strict=True), start=1):
            if unclosed is not None and base + unclosed < word.end:
                break
            word.odds, ahead = odds.get(start, 0.0), self._count - word.count
            if not ahead and word.odds and after and _ends_anyhow(analysis, word, after):
                word.odds, ahead = 1.0, 1
                units.add(start)
                sentences.add(start)
            if is_last or ahead >= LOOKAHEAD or (ahead >= 1 and word.odds >= SURE):
                final = number
        for word, start in zip(words[:final], nexts, strict=False):
            word.ends_unit, word.ends_sentence = start in units, start in sentences
            self._last_cut = word.count if word.ends_unit else self._last_cut
        self._open += final
        self._due = self._next_look()

    def _forget(self) -> StreamWord:
        """Drop the words that no look needs any more. Give the first that the model is to read."""
        words, first_open = self._words, self._words[self._open]
        near = [
            i for i in range(self._open + 1) if first_open.count - words[i].count < MOST_CONTEXT
        ]
        openers = [i for i in near if not i or words[i - 1].ends_unit]
        sentences = [i for i in openers if i and words[i - 1].ends_sentence]
        units = [i for i in openers if first_open.count - words[i].count >= LEAST_CONTEXT - 1]
        context = words[(sentences or units or near[:1])[-1]]

        # A unit never starts inside markup, so the layout can start to read there.
        first = 0
        for index, (before, word) in enumerate(pairwise(words), start=1):
            distance = context.start - word.start
            if distance > _MOST_FOR_LAYOUT or (before.ends_unit and distance > _LEAST_FOR_LAYOUT):
                first = index
        self._words, self._open = words[first:], self._open - first
        return context

    def _text(self) -> str:
        """Give the text of the latest words, with any indentation before the first."""
        _, line_break, indentation = self._words[0].space.rpartition("\n")
        return indentation * bool(line_break) + text_of(self._words)

    def _structured(self, text: str) -> Document:
        return with_structure(Document("", text), self._engine.finder.layout)

    def _analysis(self, document: Document, base: int, context: int) -> Analysis:
        """Segment a document that starts at `base` in the stream, from the offset `context` on."""
        end = self._words[-1].end
        known = [token for token in self._tokens if token[0] >= context]
        start = known[-1][1] if known else context
        if not document.text[start - base : start - base + 1].isspace():
            known, start = [], context  # only whitespace keeps the earlier tokens as they were
        found = self._engine.tokenise(document.text[start - base : end - base])
        self._tokens = known + [(start + first, start + last) for first, last in found]
        tokens = [(first - base, last - base) for first, last in self._tokens]
        if (length := len(document.text)) > end - base:
            tokens.append((length - len(_NEXT_WORD), length))
        part = replace(document, tokens=tokens, presets=Presets([None] * len(tokens), {}))
        (analysis,) = self._engine.finder([part])
        return result_of(analysis)


def _scores(analysis: Analysis, base: int) -> tuple[dict[int, float], set[int], set[int]]:
    """Give by offset: how likely a unit is to start there, and the units' and sentences' starts."""
    starts = [base + start for start, _ in analysis.passage.words]
    odds = {
        starts[sentence.opening(position)]: probability
        for sentence in analysis.sentences
        for position, probability in enumerate(sentence.probabilities)
        if sentence.parsed.constraints.get(position) is not False
    }
    units = {starts[word] for sentence in analysis.sentences for word in sentence.edu_starts}
    return odds, units, {starts[sentence.opening(0)] for sentence in analysis.sentences}


def _ends_anyhow(analysis: Analysis, word: StreamWord, space: str) -> bool:
    """Tell whether a sentence or a block ends after the last word, whichever word comes next."""
    document, next_start = analysis.document, analysis.passage.words[-1][0]
    block = document.block_at(next_start - len(space) - 1)
    if block and block.kind not in (PARAGRAPH, ITEM, QUOTE) and "\n" in space:
        return block != document.block_at(next_start)
    # The tokenizer leaves the stop on an abbreviation that it knows.
    last_token = "".join(analysis.passage.spellings()[-2:-1])
    return ends_with_stop(word.text.rstrip("*_")) and not any(map(str.isalnum, last_token))
