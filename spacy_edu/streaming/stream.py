"""`spacy_edu.EduStream`: makes chunks of a stream's units, within the lengths asked for."""

import math
import threading
from collections.abc import Iterator
from numbers import Real
from pathlib import Path

from ..data.chunk import Chunk
from ..data.detecting import DETECTED
from ..data.stops import CLOSERS, OPENERS, PAUSES, STOPS, final_mark
from ..errors import EduError
from ..run.engine import Engine
from ..splitting import chunking_engine
from .boundaries import BoundaryFinder
from .scanner import LONGEST_RUN, StreamWord, WordScanner, text_of

# With no `max_length`, prose is cut anyway once it is this much longer than `min_length`.
LONGEST_UNIT = 1_000
# So many characters at a text's start show whether it is in the model's language.
_SAMPLE = 1_500
# A forced cut goes by the log of a boundary's probability. These come on top.
_FOR_A_PAUSE, _FOR_A_FULL_CHUNK = 4.0, 5.0
_ENGINES = threading.Lock()


class EduStream:
    """Cuts a text into clauses while it arrives, for speech or captions.

    Give each text or thread its own stream. Streams share their model, so a new one costs little.

    model: as for `split`. None lets the language pick: "fast" for English, else "multilingual".
    lang: the text's language. None is the model's.
    min_length: a unit with fewer characters is joined to the next.
    max_length: a unit with more characters is cut at the best place between two words.
    commercial_only: refuse a model that is not for commercial use.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        lang: str | None = "en",
        min_length: int = 0,
        max_length: int | None = None,
        commercial_only: bool = False,
    ) -> None:
        _check_settings(lang, min_length, max_length)
        with _ENGINES:  # or two threads could each make the first engine
            engine = chunking_engine(model, lang, None, commercial_only)
        self._start(engine, min_length, max_length)

    def _start(self, engine: Engine, min_length: int, max_length: int | None) -> None:
        _ = engine.finder  # the first word must not wait for the model to load
        self._engine, self._min_length, self._max_length = engine, min_length, max_length
        self._scanner, self._finder = WordScanner(), BoundaryFinder(engine)
        self._pending: list[StreamWord] = []
        self._sample = ""

    def feed(self, piece: str) -> list[Chunk]:
        """Take the text's next piece, of any size. Give the chunks that are now final, if any."""
        if not isinstance(piece, str):
            raise EduError(
                f"feed takes a string, got {type(piece).__name__}. Decode bytes first, and pass "
                '"" in place of None.'
            )
        if len(self._sample) < _SAMPLE:
            self._sample += piece[:_SAMPLE]
            if len(self._sample) >= _SAMPLE:
                self._engine.watch(self._sample)
        return [chunk for step in self._scanner.steps(piece) for chunk in self._take(step)]

    def flush(self) -> list[Chunk]:
        """End the text, and give its last chunks. The next text's offsets count from 0 again."""
        self._engine.watch(self._sample)
        chunks = [c for step in self._scanner.steps("", is_last=True) for c in self._take(step)]
        chunks += self._all_pending()
        self._start(self._engine, self._min_length, self._max_length)
        return chunks

    def _take(self, step: StreamWord | str) -> Iterator[Chunk]:
        if isinstance(step, StreamWord):
            self._pending.append(step)
            has_decided = self._finder.add(step)
            if self._is_too_long(len(self._pending)):
                self._finder.catch_up()
            elif not has_decided:
                return
        elif len(step) == LONGEST_RUN:
            yield from self._all_pending()
            self._finder = BoundaryFinder(self._engine)
        elif not self._finder.end_line(step):
            return
        yield from self._final_chunks()

    def _all_pending(self) -> Iterator[Chunk]:
        self._finder.end_block()
        if self._pending:
            self._pending[-1].ends_chunk = True
        return self._final_chunks()

    def _final_chunks(self) -> Iterator[Chunk]:
        while count := self._words_in_next_chunk():
            words, self._pending = self._pending[:count], self._pending[count:]
            yield Chunk(text_of(words), words[0].start, words[-1].end, [])

    def _words_in_next_chunk(self) -> int:
        """Count the pending words that make the next chunk. It is 0 until that chunk is final."""
        for count, word in enumerate(self._pending, start=1):
            if self._is_too_long(count):
                return max(range(1, count), key=self._merit, default=1)
            if word.ends_chunk or (word.ends_unit and self._length(count) >= self._min_length):
                return count
        return 0

    def _length(self, count: int) -> int:
        return self._pending[count - 1].end - self._pending[0].start

    def _is_too_long(self, count: int) -> bool:
        usual = LONGEST_RUN if self._pending[count - 1].is_code else self._min_length + LONGEST_UNIT
        return count > 1 and self._length(count) > (self._max_length or usual)

    def _merit(self, count: int) -> tuple[bool, bool, float]:
        """Rate a forced cut after this many words. The highest is the best."""
        word, following = self._pending[count - 1 : count + 1]
        length = self._length(count)
        if word.is_code:
            return True, "\n" in following.space, length
        parts_marks = not following.space and (
            word.text[-1] in OPENERS or following.text[0] in STOPS + PAUSES + CLOSERS
        )
        has_pause = final_mark(word.text) in set(STOPS + PAUSES)
        merit = math.log(word.odds + 1e-9) + _FOR_A_FULL_CHUNK * math.log(length)
        return not parts_marks, length >= self._min_length, merit + _FOR_A_PAUSE * has_pause


def _check_settings(lang: str | None, min_length: int, max_length: int | None) -> None:
    if lang == DETECTED:
        raise EduError('A stream starts before its language shows. Name it, as in lang="de".')
    if not isinstance(min_length, Real) or not 0 <= min_length < math.inf:
        raise EduError(f"min_length must be 0 or more characters, got {min_length!r}.")
    if max_length is not None and not (
        isinstance(max_length, Real) and max_length >= max(1, min_length)
    ):
        raise EduError(
            f"max_length must be None, or at least 1 and at least min_length ({min_length}), got "
            f"{max_length!r}."
        )
