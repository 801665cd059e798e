"""Our tokenizer: a language's usual one, with guards for texts that nobody has looked at.

The usual one may not keep the text: spaCy's Korean tokenizer collapses whitespace, and a user's may
drop or change characters. Its tokens are then looked for in the text.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

from ..data.blank_lines import LINE_BREAK
from ..data.document import Document, trimmed
from ..data.languages import CHINESE_OR_JAPANESE
from ..data.pickling import public, versioned, without_version
from ..data.spelling import without_lone_surrogates
from ..data.stops import CLOSING_BRACKETS, FINAL_QUOTES, PAUSES, STOP, STOPS, any_of, beyond_ascii
from .glue import NAME, glue_cuts, script_cuts

# A run is a string without whitespace. A longer one than this is cut, because spaCy takes
# quadratic time to strip the punctuation from around a word.
LONGEST_RUN = 500
# Sudachi, the Japanese tokenizer, refuses a text of over 49,149 bytes.
MOST_BYTES = 40_000
# A run that may need a cut: it has a mark before its last character, a bar, a mark that is not
# ASCII, or Chinese or Japanese, or it is long.
_DOUBTFUL_RUN = re.compile(
    rf"(?<!\S)(?:\w*(?:[^\w\s](?:\S|(?<![\0-{{}}~\x7f]))|[{CHINESE_OR_JAPANESE}])"
    rf"|\S{{{LONGEST_RUN + 1}}})\S*"
)
# Up to the last of each sort of place to cut, best first: a line's end, a sentence's, a clause's
# and a word's.
_GOOD_CUTS = [
    re.compile(rf"(?s:.*){end}(?=\S)")
    for end in (
        r"\n",
        rf"(?:{any_of(beyond_ascii(STOPS))}{any_of(CLOSING_BRACKETS + FINAL_QUOTES)}*|{STOP} )",
        any_of(beyond_ascii(PAUSES)),
        r"\s",
    )
]
# What tokenizers such as the Japanese and Korean ones set, besides the tokens.
_ATTRIBUTES: list[Any] = ["NORM", "TAG", "POS", "LEMMA", "MORPH"]
# A token's text, whether a space follows it, and the inner tokenizer's token that it comes from.
_Token = tuple[str, bool, int | None]
# A token is looked for this many characters past the end of the one before it.
_REACH = 40
_WHITESPACE, _WORD = re.compile(r"\s*"), re.compile(r"\S+")


@public
class GuardedTokenizer:
    """Wraps another tokenizer, and gives a Doc whose text is exactly the text that came in.

    It hands the inner tokenizer the text in parts. That keeps the inner one within its limits, and
    with `splits_glued_words` it parts words as in "free?Please". The inner tokenizer's attributes,
    methods and files show through this one.
    """

    inner: Any
    splits_glued_words: bool
    _lock: threading.Lock

    def __init__(self, inner: Any, splits_glued_words: bool) -> None:
        vars(self).update(inner=inner, splits_glued_words=splits_glued_words)
        vars(self).update(_lock=threading.Lock())

    @classmethod
    def of(cls, nlp: Language, splits_glued_words: bool) -> "GuardedTokenizer":
        """Wrap a new instance of the usual tokenizer of the pipeline's language."""
        config = {"tokenizer": nlp.default_config["nlp"]["tokenizer"]}
        inner: Any = registry.resolve(config)["tokenizer"](nlp)
        guarded = cls(inner, splits_glued_words)
        if splits_glued_words and guarded._has_spacys_rules:
            inner.url_match = re.compile(f"{inner.url_match.__self__.pattern}|^{NAME}$").match
        return guarded

    @property
    def _has_spacys_rules(self) -> bool:
        """Whether the inner tokenizer is spaCy's rule-based one, which always keeps the text."""
        return type(self.inner) is Tokenizer

    def __call__(self, text: str) -> Doc:
        parts = [(part, self._tokenised(part)) for _, part in self._parts(text)]
        if len(parts) == 1 and (self._has_spacys_rules or _keeps(*parts[0])):
            return parts[0][1]
        if self._has_spacys_rules:
            return _joined([(doc, _as_they_are(doc)) for _, doc in parts])
        return _joined([(doc, _covering(part, doc)) for part, doc in parts])

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)

    def offsets(self, text: str) -> list[tuple[int, int]]:
        """Give the start and end of each word. Only a part's Doc is in memory at a time."""
        offsets: list[tuple[int, int]] = []
        for start, part in self._parts(text):
            doc = self._tokenised(part)
            if self._has_spacys_rules:
                offsets += (trimmed(t.text, start + t.idx) for t in doc if not t.text.isspace())
            else:
                words = placed_words(part, [token.text for token in doc])
                offsets += ((start + word.start, start + word.end) for word in words)
        return offsets

    def _tokenised(self, part: str) -> Doc:
        if self._has_spacys_rules:
            return self.inner(part)
        with self._lock:  # Sudachi and MeCab serve one thread at a time
            return self.inner(part)

    def _parts(self, text: str) -> Iterator[tuple[int, str]]:
        """Cut the text, and yield each part with its offset."""
        text, cuts = without_lone_surrogates(text), set[int]()
        for run in _DOUBTFUL_RUN.finditer(text):
            cuts.update(run.start() + cut for cut in self._cuts_in(run[0]) if 0 < cut < len(run[0]))
        if not self._has_spacys_rules:  # MeCab takes a NUL for the text's end
            cuts.update(nul.end() for nul in re.finditer(r"\0+(?=[^\0])", text))
        for start, end in pairwise([0, *sorted(cuts), len(text)]):
            if self._has_spacys_rules:
                yield start, text[start:end]
            else:
                yield from _small_parts(text, start, end)

    def _cuts_in(self, run: str) -> Iterator[int]:
        """Yield the offsets at which to cut a string without whitespace, in any order."""
        # Other tokenizers are made for their scripts, and need the context that a cut would take.
        knows_no_script = self._has_spacys_rules and self.splits_glued_words
        edges = [0, *(script_cuts(run) if knows_no_script and not run.isascii() else ()), len(run)]
        for start, end in pairwise(edges):
            yield start
            if end - start <= LONGEST_RUN and self.splits_glued_words:
                yield from (start + cut for cut in glue_cuts(run[start:end]))
            while end - start > LONGEST_RUN:
                limit = start + LONGEST_RUN
                start = limit if self._has_spacys_rules else _good_cut(run, start, limit)
                yield start

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.inner, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return GuardedTokenizer, (self.inner, self.splits_glued_words), versioned({})

    def __setstate__(self, state: dict[str, Any]) -> None:
        without_version(state)


def _small_parts(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Halve a stretch of the text until each part is small enough for any tokenizer."""
    part = text[start:end]
    # Sudachi's normalisation can make one character into eighteen.
    if (
        len(part.encode()) > MOST_BYTES
        or len(unicodedata.normalize("NFKC", part).encode()) > MOST_BYTES
    ):
        middle = _good_cut(text, start, (start + end) // 2)
        yield from _small_parts(text, start, middle)
        yield from _small_parts(text, middle, end)
    else:
        yield start, part


def _good_cut(text: str, start: int, limit: int) -> int:
    """Give the best place to cut in the second half of the way from `start` to `limit`."""
    places = (pattern.match(text, (start + limit) // 2, limit) for pattern in _GOOD_CUTS)
    return next((place.end() for place in places if place), limit)


def _keeps(text: str, doc: Doc) -> bool:
    """Tell whether the Doc has exactly this text, with no word that reaches over a line break."""
    return doc.text == text and all(len(token.text.strip().splitlines()) < 2 for token in doc)


def _as_they_are(doc: Doc) -> list[_Token]:
    return [(token.text, bool(token.whitespace_), token.i) for token in doc]


def _covering(text: str, doc: Doc) -> list[_Token]:
    """Give tokens that spell exactly the text: the Doc's, and new ones for all that it lost."""
    if _keeps(text, doc):
        return _as_they_are(doc)
    tokens: list[_Token] = []
    position = 0
    for start, end, source in placed_words(text, [token.text for token in doc]):
        if start > position:
            tokens.append((text[position:start], False, None))
        has_space = text.startswith(" ", end)
        tokens.append((text[start:end], has_space, source))
        position = end + has_space
    return [*tokens, (text[position:], False, None)] if position < len(text) else tokens


def _joined(parts: list[tuple[Doc, list[_Token]]]) -> Doc:
    """Make one Doc of the parts' tokens, each with the annotation of the token it comes from."""
    words = [word for _, tokens in parts for word, _, _ in tokens]
    spaces = [has_space for _, tokens in parts for _, has_space, _ in tokens]
    joined, blank = Doc(parts[0][0].vocab, words, spaces), np.zeros((1, len(_ATTRIBUTES)), "uint64")
    rows = []
    for doc, tokens in parts:
        sources = [len(doc) if source is None else source for _, _, source in tokens]
        rows.append(np.concatenate([doc.to_array(_ATTRIBUTES), blank])[sources])
        for key, value in doc.user_data.items():
            # A list with an item for each token, such as Korean's "full_tags".
            if isinstance(value, list) and len(value) == len(doc):
                items = [*value, None]
                joined.user_data.setdefault(key, []).extend(items[source] for source in sources)
            else:
                joined.user_data.setdefault(key, value)
    values: Any = np.concatenate(rows)
    are_set = values.any(axis=0)
    names = [name for name, is_set in zip(_ATTRIBUTES, are_set, strict=True) if is_set]
    return joined.from_array(names, values[:, are_set]) if names else joined


def token_offsets(nlp: Language, text: str) -> list[tuple[int, int]]:
    """Give the start and end of each of a text's words, by the pipeline's tokenizer.

    The offsets are right even if that tokenizer changes the text. The pipeline's `max_length` does
    not apply, as it is there to protect other components.
    """
    tokenizer: Any = nlp.tokenizer
    if not isinstance(tokenizer, GuardedTokenizer):
        tokenizer = GuardedTokenizer(tokenizer, splits_glued_words=False)
    return tokenizer.offsets(text)


def word_splitter(nlp: Language) -> Callable[[str], list[str]]:
    """Make a function that gives a text's words, by the pipeline's tokenizer."""
    return lambda text: [token.text for token in nlp.tokenizer(text) if not token.is_space]


def with_tokens(nlp: Language, document: Document) -> Document:
    """Give the document as it is if it has tokens, and else with those of the pipeline."""
    if document.tokens is not None:
        return document
    return replace(document, tokens=token_offsets(nlp, document.text))


class Placed(NamedTuple):
    """A word's offsets in the text, and the index of the token that it comes from, if any."""

    start: int
    end: int
    token: int | None


def placed_words(text: str, tokens: Sequence[str]) -> Iterator[Placed]:
    """Yield words that cover all of the text but its whitespace, in order.

    Text that no token matches is split at whitespace. A token that is not in the text is left out.
    A token that reaches over a line break is split there, as a block may start on the next line.
    """
    visible = [(index, token.strip()) for index, token in enumerate(tokens) if token.strip()]
    position = 0
    for number, (index, token) in enumerate(visible):
        following = visible[number + 1][1] if number + 1 < len(visible) else ""
        if extent := _next_extent(text, position, token, following):
            start, end = extent
            if start > position:
                yield from _split_at_whitespace(text, position, start, None)
            if LINE_BREAK.search(text, start, end) or "\u2029" in token:
                yield from _split_at_whitespace(text, start, end, index)
            else:
                yield Placed(start, end, index)
            position = end
    yield from _split_at_whitespace(text, position, len(text), None)


def _next_extent(text: str, position: int, token: str, following: str) -> tuple[int, int] | None:
    """Give the token's start and end, at `position` or a little after it."""
    gap = _WHITESPACE.match(text, position)
    start = gap.end() if gap else position
    if text.startswith(token, start):
        return start, start + len(token)
    if end := _end_if_normalised(text, start, token):
        return start, end
    found = text.find(token, start, start + _REACH + len(token))
    # If the following token comes sooner, this match is some later word that is spelt the same.
    if found < 0 or (following and text.find(following, start, found) >= 0):
        return None
    return found, found + len(token)


def _end_if_normalised(text: str, start: int, token: str) -> int | None:
    """Give the token's end, if it is the text at `start` in another case, width or spacing."""
    wanted = _normalised(token)
    for end in range(start + 1, min(len(text), start + 2 * len(token) + _REACH) + 1):
        found = _normalised(text[start:end])
        if found == wanted and not text[end - 1].isspace():
            return end
        if not wanted.startswith(found):
            break
    return None


def _normalised(text: str) -> str:
    return "".join(unicodedata.normalize("NFKD", text).casefold().split())


def _split_at_whitespace(text: str, start: int, end: int, token: int | None) -> Iterator[Placed]:
    return (Placed(*word.span(), token) for word in _WORD.finditer(text, start, end))
