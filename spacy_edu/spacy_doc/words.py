"""Shows a Doc as the models see it: its tokens less those of whitespace, which we call words."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..data.blank_lines import has_blank_line
from ..data.document import trimmed
from ..data.syntax_tree import SyntaxTree
from ..errors import EduError
from .keys import LABEL, TREES_KEY

_BENEPAR_KEY: Any = ("._.", "_constituent_data", None, None)


class Words:
    """The words of a Doc, or of a part of it. `tokens[word]` is that word's index in the Doc."""

    def __init__(self, doc: Doc, part: Span | None = None) -> None:
        self.doc = doc
        self._part = doc if part is None else part
        self._extent = range(len(doc)) if part is None else range(part.start, part.end)
        # Arrays are several times as fast as Token objects.
        self._orths = doc.to_array("ORTH").tolist()
        self._spellings = {orth: doc.vocab.strings[orth] for orth in set(self._orths)}
        spaces = {orth for orth, spelling in self._spellings.items() if spelling.isspace()}
        self.tokens = [i for i in self._extent if self._orths[i] not in spaces]

    @classmethod
    def around(cls, span: Span) -> "Words":
        """Take the words of the paragraphs that a span lies in.

        If the Doc carries constituency trees, all its words are taken, as the trees count them all.
        """
        doc = span.doc
        if TREES_KEY in doc.user_data or _BENEPAR_KEY in doc.user_data:
            return cls(doc)
        before, after = range(span.start, -1, -1), range(span.end, len(doc))
        start = next((i for i in before if i < len(doc) and _opens_paragraph(doc, i)), 0)
        end = next((i for i in after if _opens_paragraph(doc, i)), len(doc))
        return cls(doc, doc[start:end])

    def __len__(self) -> int:
        return len(self.tokens)

    def at_or_after(self, token: int) -> int:
        """Give the word that is this token, or else the next word."""
        return bisect_left(self.tokens, token)

    def spans(self, edges: Iterable[int]) -> list[Span]:
        """Make an EDU from each of these words up to the next."""
        return [
            Span(self.doc, self.tokens[start], self.tokens[end - 1] + 1, label=LABEL)
            for start, end in pairwise(edges)
        ]

    def offsets(self) -> list[tuple[int, int]]:
        """Give each word's start and end in the Doc's text."""
        edges = {orth: trimmed(spelling, 0) for orth, spelling in self._spellings.items()}
        starts, orths = self.doc.to_array("IDX").tolist(), self._orths
        return [
            (starts[i] + edges[orths[i]][0], starts[i] + edges[orths[i]][1]) for i in self.tokens
        ]

    def given_sentence_starts(self) -> list[bool | None]:
        """Give each word's `is_sent_start`. A start on whitespace moves to the next word."""
        values = self.doc.to_array("SENT_START").astype(np.int64).tolist()  # 1, -1, or 0 for unset
        starts = [values[i] > 0 if values[i] else None for i in self.tokens]
        for word in self._words_at(i for i in self._extent if values[i] > 0):
            starts[word] = True
        return starts

    def _words_at(self, tokens: Iterable[int]) -> list[int]:
        """Give the word at or after each of these tokens, where there is one."""
        return [word for word in map(self.at_or_after, tokens) if word < len(self)]

    def kept_together(self, keys: Sequence[str]) -> set[int]:
        """Give the words that lie in a span of these groups, and are not its first."""
        groups = (self.doc.ents if key == "ents" else self.doc.spans.get(key, ()) for key in keys)
        return {
            word
            for span in chain(*groups)
            for word in range(self.at_or_after(span.start) + 1, self.at_or_after(span.end))
        }

    def constraints(self, keep_together: Sequence[str]) -> dict[int, bool]:
        """Give the words that the caller forces (True) or forbids (False) to start an EDU."""
        decided = dict.fromkeys(self.kept_together(keep_together), False)
        stored: dict[Any, Any] = self.doc.user_data
        if stored:
            marks = {t.i: stored.get(("._.", "is_edu_start", t.idx, None)) for t in self._part}
            decided |= {word: False for word, i in enumerate(self.tokens) if marks[i] is not None}
            decided |= dict.fromkeys(self._words_at(i for i in marks if marks[i]), True)
        return decided

    def benepar_tree(self) -> SyntaxTree | None:
        """Give the constituency tree that benepar's pipe left on the Doc, if it has run."""
        data = self.doc.user_data.get(_BENEPAR_KEY)
        if data is None or not self.tokens:
            return None
        if len(data.loc_to_constituent) != len(self.doc):
            raise EduError(
                "The Doc was retokenised after benepar parsed it. Put benepar after the "
                'components that merge or split tokens, or set parser to "builtin".'
            )
        phrases = [
            (int(start), int(end), label)
            for start, end, chain in zip(data.starts, data.ends, data.labels, strict=True)
            for label in data.label_vocab[chain]
        ]
        return SyntaxTree.normalised((token.tag_ for token in self.doc), phrases).select(
            self.tokens
        )

    def write_sentence_starts(self, words: Iterable[int]) -> None:
        """Start a sentence at these words and at no others, where `is_sent_start` is None."""
        if not len(self.doc) or self.doc.has_annotation("DEP"):
            return
        # The token's own setter scans the whole Doc on each call.
        values = self.doc.to_array("SENT_START").astype(np.int64)
        given = set(self._words_at(np.flatnonzero(values == 1).tolist()))
        filled = np.full_like(values, -1)
        filled[[self.tokens[word] for word in words if word and word not in given]] = 1
        filled[0] = 1
        merged: Any = np.where(values == 0, filled, values).astype(np.uint64)
        self.doc.from_array(["SENT_START"], merged)


def _opens_paragraph(doc: Doc, token: int) -> bool:
    """Tell whether this token is a word, and a blank line lies right before it."""
    if doc[token].text.isspace():
        return False
    first = token
    while first and doc[first - 1].text.isspace():
        first -= 1
    return first < token and has_blank_line(doc[first:token].text)
