"""Cutting words into the subword pieces that the encoder reads."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from tokenizers import Regex, Tokenizer, pre_tokenizers

from ..data.languages import UNSPACED
from .rules import ReadingRules

_WORDS_REMEMBERED = 20_000


def spaced_as_given(definition: str) -> str:
    """Change a SentencePiece tokenizer's definition, so that it adds no space before a word.

    Each ideograph also becomes one piece, so Chinese reads the same however it was cut into words.
    """
    tokenizer = Tokenizer.from_str(definition)
    ideographs = pre_tokenizers.Split(Regex(f"[{UNSPACED}]"), "isolated")
    spaces = pre_tokenizers.Metaspace(prepend_scheme="never")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([spaces, ideographs])
    return str(tokenizer.to_str())


class PieceTokenizer:
    """Cuts each word into pieces by itself, and gives every word at least one piece."""

    def __init__(self, definition: str, rules: ReadingRules) -> None:
        """Load a tokenizer from its JSON. Raises ValueError if it cannot be used."""
        self.definition, self.rules = definition, rules
        self._attached = re.compile(rules.attached_words, re.IGNORECASE)
        self._as_written = re.compile(rules.spaced_as_written)
        self._tokenizer = Tokenizer.from_buffer(definition.encode())
        unknown = getattr(self._tokenizer.model, "unk_token", None)
        if unknown and self._tokenizer.model.token_to_id(unknown) is None:
            raise ValueError("it has no piece for what it does not know")
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.start, self.stop = self._tokenizer.encode("").ids
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
        self.unknown = self._first_id("[UNK]", "<unk>")
        self.mask = self._first_id("[MASK]", "<mask>")
        self.padding = self._first_id("[PAD]", "<pad>")
        self.last_id = max(self.start, self.stop, max(self._tokenizer.get_vocab().values()))
        self._cached_pieces = lru_cache(_WORDS_REMEMBERED)(self._pieces)

    def _first_id(self, *tokens: str) -> int:
        known = [i for i in map(self._tokenizer.token_to_id, tokens) if i is not None]
        if not known:
            raise ValueError(f"it has no {tokens[0]}")
        return int(known[0])

    def __call__(self, words: Sequence[str], glued: Container[int] = ()) -> list[list[int]]:
        """Give the ids of each word's pieces. `glued` has the words with no space before them."""
        spellings = list(map(self.rules.spelling, words))
        if self.rules.lowers_capitals and "".join(spellings).isupper():
            spellings = [spelling.lower() for spelling in spellings]
        if not self.rules.spaced_as_written:
            return list(map(self._cached_pieces, spellings))
        return [self._cached_pieces(word, i in glued) for i, word in enumerate(spellings)]

    def _pieces(self, spelling: str, is_glued: bool = False) -> list[int]:
        """Give one word's piece ids. Of a word with too many, keep the first and the last ones."""
        is_attached = is_glued and self._as_written.fullmatch(spelling)
        text = spelling if is_attached or self._attached.fullmatch(spelling) else " " + spelling
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        if len(ids) > self.rules.most_pieces_per_word:
            half = self.rules.most_pieces_per_word // 2
            return ids[:half] + ids[-half:]
        return ids or [self.unknown]

    def marked(self, window: Sequence[list[int]]) -> tuple[list[int], list[int]]:
        """Join a window's pieces between a start mark and a stop mark.

        Also give the positions of the start mark, each word's last piece, and the stop mark.
        """
        ids, positions = [self.start], [0]
        for pieces in window:
            ids += pieces
            positions.append(len(ids) - 1)
        return [*ids, self.stop], [*positions, len(ids)]
