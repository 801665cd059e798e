"""Words to the encoder's subword pieces."""

import re
from collections.abc import Sequence
from functools import lru_cache

import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from ..spelling import plain_spelling

MOST_PIECES_PER_WORD = 12
_WORDS_REMEMBERED = 20_000
# Spacing is derived from the words, so that tokenised text reads as running text does.
_ATTACHED = re.compile(r"[.,;:!?%)\]}]+|n't|'(s|d|m|re|ve|ll)", re.IGNORECASE)


class PieceTokenizer:
    """Tokenises each word by itself, and gives every word at least one piece."""

    def __init__(self, definition: str) -> None:
        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.start, self.stop = self._tokenizer.encode("").ids
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
        self.unknown = self._first_id("[UNK]", "<unk>")
        self.mask = self._first_id("[MASK]", "<mask>")
        self.padding = self._first_id("[PAD]", "<pad>")
        self.last_id = max(self.start, self.stop, *self._tokenizer.get_vocab().values())
        self._cached_pieces = lru_cache(_WORDS_REMEMBERED)(self._pieces)

    def _first_id(self, *tokens: str) -> int:
        return next(i for i in map(self._tokenizer.token_to_id, tokens) if i is not None)

    def __call__(self, words: Sequence[str]) -> list[list[int]]:
        spellings = [plain_spelling(word) for word in words]
        if "".join(spellings).isupper():
            spellings = [spelling.lower() for spelling in spellings]
        return list(map(self._cached_pieces, spellings))

    def _pieces(self, spelling: str) -> list[int]:
        text = spelling if _ATTACHED.fullmatch(spelling) else " " + spelling
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        if len(ids) > MOST_PIECES_PER_WORD:
            half = MOST_PIECES_PER_WORD // 2
            return ids[:half] + ids[-half:]
        return ids or [self.unknown]

    def marked(self, window: Sequence[list[int]]) -> tuple[list[int], list[int]]:
        """A window's pieces between its start and stop marks, and where each word's last one is."""
        ids, positions = [self.start], [0]
        for pieces in window:
            ids += pieces
            positions.append(len(ids) - 1)
        return [*ids, self.stop], [*positions, len(ids)]

    def batch(self, windows: Sequence[Sequence[list[int]]]) -> dict[str, torch.Tensor]:
        """Windows in benepar's batch format, where a word's last piece stands for the word."""
        marked = [self.marked(window) for window in windows]
        all_ids = [torch.tensor(ids) for ids, _ in marked]
        all_positions = [torch.tensor(positions) for _, positions in marked]
        input_ids = pad_sequence(all_ids, batch_first=True, padding_value=self.padding)
        words_from_tokens = pad_sequence(all_positions, batch_first=True, padding_value=-100)
        return {
            "input_ids": input_ids,
            "attention_mask": (input_ids != self.padding).long(),
            "words_from_tokens": words_from_tokens,
            "valid_token_mask": words_from_tokens != -100,
        }
