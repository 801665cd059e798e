"""A document as plain data: what every file format is read into and written from."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from ..errors import EduError
from .blank_lines import paragraph_starts
from .chunk import Chunk
from .connectives import Connective
from .discourse import DiscourseTree
from .encoded import EncodedText
from .kinds import KINDS, BlockStart, block_index
from .markup import GIVEN, UNKNOWN_MARKUP, Markup
from .originals import Originals
from .pickling import is_versioned, public, versioned, without_version
from .syntax_tree import Constituent, SyntaxTree

_MASKED_SHARE = 0.8
# Gives the start and end of each of a text's words.
Tokenise = Callable[[str], list[tuple[int, int]]]


class Presets(NamedTuple):
    """Annotation on a Doc that the segmenter must respect. An index counts the document's tokens.

    sentence_starts: for each token, whether it starts a sentence. None leaves that to the model.
    edu_starts: the tokens that must (True) or must not (False) start an EDU.
    syntax: a constituency tree over all the tokens, from benepar's own pipe.
    """

    sentence_starts: Sequence[bool | None]
    edu_starts: Mapping[int, bool]
    syntax: SyntaxTree | None = None

    def to_plain(self) -> tuple[Any, ...]:
        syntax = self.syntax and (self.syntax.tags, list(map(tuple, self.syntax.phrases)))
        return self.sentence_starts, self.edu_starts, syntax

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "Presets":
        sentence_starts, edu_starts, syntax = plain
        tree = syntax and SyntaxTree(syntax[0], tuple(Constituent(*phrase) for phrase in syntax[1]))
        return cls(sentence_starts, edu_starts, tree)


@public
class Edu(NamedTuple):
    """An elementary discourse unit of a `Document`.

    start, end: its character offsets in the document's text.
    score: the probability of the boundary that opens it, or None for an annotator's.
    """

    start: int
    end: int
    score: float | None = None


class Origin(NamedTuple):
    """Where in its file the text from `start` on came from: a page, or a time in seconds."""

    start: int
    page: int | None = None
    start_time: float | None = None


class FoundEdus(NamedTuple):
    """What the segmenter finds in a document. Each is as the attribute of `Document`."""

    edus: list[Edu] | None
    tokens: list[tuple[int, int]] | None
    sentence_starts: list[int] | None
    blocks: list[BlockStart] | None
    markup: Markup | None
    trees: list[str] | None = None


@public
@dataclass
class Document:
    """A text and its annotation. Offsets count characters, and None means that nothing is known.

    name: what its output file is called, and what pairs it with a gold document.
    text: the whole text.
    edus: its EDUs, in order.
    tokens: each word's start and end, without whitespace.
    sentence_starts: the offset of each sentence.
    blocks: where each heading, paragraph or other block starts. With the "auto" layout, the
        segmenter uses the blocks that a file's reader or you give. Otherwise it guesses them.
        Either way it returns them with their headings filled in.
    rst_tree: its discourse tree, or forest, over the EDUs.
    connectives: its discourse connectives, in order.
    language: spaCy's code for its language, as the pipeline that segmented it had it.
    model, rst_model: the names of the segmenter that found its EDUs, and of the discourse parser
        that built its tree.
    source: the path of the file that it was read from.
    fields: a JSON record's other fields, or a table row's other columns.

    The other attributes are internal.
    """

    name: str
    text: str
    edus: list[Edu] | None = None
    tokens: list[tuple[int, int]] | None = None
    sentence_starts: list[int] | None = None
    _: KW_ONLY
    blocks: list[BlockStart] | None = field(default=None, compare=False)
    rst_tree: DiscourseTree | None = None
    connectives: list[Connective] | None = field(default=None, compare=False)
    language: str | None = field(default=None, compare=False)
    model: str | None = field(default=None, compare=False)
    rst_model: str | None = field(default=None, compare=False)
    source: str | None = field(default=None, compare=False)
    fields: dict[str, Any] = field(default_factory=dict)

    lemmas: list[str] | None = None  # one for each token
    trees: list[str] | None = None  # a bracketed constituency tree for each sentence
    markup: Markup | None = field(default=None, compare=False)  # None until the layout has run
    presets: Presets | None = field(default=None, compare=False)
    chunks: list[Chunk] | None = field(default=None, compare=False)
    encoded: EncodedText | None = field(default=None, compare=False, repr=False)  # never stored
    origins: Sequence[Origin] = field(default=(), compare=False)  # in rising order
    row: int | None = None  # its number in a file of records or rows, from 1
    originals: Originals = field(default=Originals(), compare=False, repr=False)
    place: str = field(default="", compare=False)  # where it was read, for messages

    def __getstate__(self) -> dict[str, Any]:
        """Give the attributes, with plain data in place of each record that is not public."""
        plain = {
            "markup": self.markup and self.markup.to_json(),
            "presets": self.presets and self.presets.to_plain(),
            "encoded": None,
            "origins": list(map(tuple, self.origins)),
            "originals": self.originals.to_plain(),
        }
        return versioned(vars(self) | plain)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(without_version(state))
        if is_versioned(state):
            self.markup = state["markup"] and Markup.from_json(state["markup"])
            self.presets = state["presets"] and Presets.from_plain(state["presets"])
            self.origins = tuple(Origin(*origin) for origin in state["origins"])
            self.originals = Originals.from_plain(state["originals"])
        elif isinstance(given := state.get("originals"), Mapping):  # format 1
            self.originals = Originals(
                given.get("conllu", ()), given.get("tok", ()), given.get("spacy")
            )
        if "markup" not in state and self.blocks is not None:
            self.markup = UNKNOWN_MARKUP  # in format 2, blocks were always guessed

    @property
    def has_given_blocks(self) -> bool:
        """Whether the blocks come from a reader or the caller, and are no layout's guess."""
        return self.blocks is not None and (self.markup is None or self.markup.layout == GIVEN)

    def with_edus(self, found: FoundEdus) -> "Document":
        """Give this document newly segmented, and so without its discourse tree.

        What was known about its tokens, such as their lemmas, is kept if the tokens are the same.
        """
        has_same_tokens = self.tokens == found.tokens
        kept_trees = self.trees if has_same_tokens else None
        return replace(
            self,
            edus=found.edus,
            tokens=found.tokens,
            sentence_starts=found.sentence_starts or self.paragraph_starts(),
            blocks=found.blocks,
            markup=found.markup,
            rst_tree=None,
            model=None,
            rst_model=None,
            presets=None,
            chunks=None,
            encoded=None,
            lemmas=self.lemmas if has_same_tokens else None,
            trees=kept_trees if found.trees is None else found.trees,
            originals=replace(self.originals, unread=()) if has_same_tokens else Originals(),
        )

    def tokenised(self, tokenise: Tokenise) -> "Document":
        """Give this document with tokens. Any that it has already are kept."""
        return self if self.tokens is not None else replace(self, tokens=tokenise(self.text))

    def require_edus(self) -> list[Edu]:
        """Give the EDUs, or raise an error if the document has none."""
        if self.edus is None:
            hint = " To score its connectives, pass --connectives to `spacy-edu evaluate`."
            raise EduError(
                f"{self.place or self.name} has no EDUs. Use annotated data here, or segment "
                f"it first with `spacy-edu segment`.{hint if self.connectives else ''}"
            )
        return self.edus

    def checked_rst_tree(self) -> DiscourseTree | None:
        """Give the discourse tree, or raise an error if EDUs were added or removed since."""
        if self.rst_tree and self.rst_tree.edu_count != len(self.require_edus()):
            raise EduError(
                f"{self.place or self.name} has {len(self.require_edus())} EDUs, and a tree over "
                f"{self.rst_tree.edu_count}. Parse it again, or set its rst_tree to None."
            )
        return self.rst_tree

    def one_line(self, edu: Edu) -> str:
        """Give an EDU's text, with a single space for each run of whitespace."""
        return " ".join(self.text[edu.start : edu.end].split())

    def paragraph_starts(self) -> list[int]:
        """Give the offset of the first word, and of each word after a blank line."""
        return paragraph_starts(self.text)

    def block_at(self, offset: int) -> BlockStart | None:
        """Give the block that holds this character, if the blocks are known."""
        return self.blocks[block_index(self.blocks, offset)] if self.blocks else None

    def origin_at(self, offset: int) -> dict[str, Any]:
        """Give the `page` or `start_time` that this character came from, as far as it is known."""
        following = bisect_right(self.origins, offset, key=lambda origin: origin.start)
        origin = self.origins[max(0, following - 1)] if self.origins else Origin(0)
        known = {"page": origin.page, "start_time": origin.start_time}
        return {name: value for name, value in known.items() if value is not None}

    def edu_records(self) -> list[dict[str, Any]]:
        """Describe each EDU as JSON Lines and tables do. Indices count from 0."""
        paragraphs = self.paragraph_starts()
        sentences = sorted({*paragraphs, *self.sentence_starts}) if self.sentence_starts else None
        return [
            {
                "start_char": edu.start,
                "end_char": edu.end,
                "text": self.text[edu.start : edu.end],
                "score": None if edu.score is None else round(edu.score, 4),
                "sentence": _index_at(sentences, edu.start) if sentences else None,
                "paragraph": _index_at(paragraphs, edu.start),
                "block": block.kind if (block := self.block_at(edu.start)) else None,
                **self.origin_at(edu.start),
            }
            for edu in self.require_edus()
        ]

    def add_details(
        self, scores: Sequence[Any], sentences: Sequence[Any], kinds: Sequence[Any] = ()
    ) -> None:
        """Restore what `edu_records` wrote: each EDU's score, sentence index and kind of block."""
        edus = self.require_edus()
        self.edus = [
            edu._replace(
                score=score if isinstance(score, int | float) and abs(score) < math.inf else None
            )
            for edu, score in zip(edus, scores, strict=True)
        ]
        if None not in sentences:
            changes = zip(edus, [None, *sentences], sentences, strict=False)
            self.sentence_starts = [edu.start for edu, before, index in changes if index != before]
        if kinds and all(kind in KINDS for kind in kinds):
            changes = zip(edus, [None, *kinds], kinds, strict=False)
            self.blocks = [
                BlockStart(e.start, kind) for e, before, kind in changes if kind != before
            ]
            self.markup = UNKNOWN_MARKUP

    def tokens_or_words(self) -> list[tuple[int, int]]:
        """Give the tokens. Without any, split the text at whitespace and at EDU boundaries."""
        if self.tokens is not None:
            return self.tokens
        word = re.compile(r"\S+")
        units = self.edus or [Edu(0, len(self.text))]
        return [found.span() for u in units for found in word.finditer(self.text, u.start, u.end)]


def edus_from_starts(text: str, starts: Iterable[int]) -> list[Edu]:
    """Cut the whole text into EDUs at these offsets, and trim the whitespace around each."""
    edges = sorted({0, *starts, len(text)})
    edus = []
    for start, end in pairwise(edges):
        unit = text[start:end]
        if stripped := unit.lstrip():
            edus.append(Edu(end - len(stripped), start + len(unit.rstrip())))
    return edus


def is_masked(document: Document) -> bool:
    """Tell whether a corpus has put underscores in place of a licensed text."""
    if document.row is not None or (document.edus is None and document.tokens is None):
        return False
    words = document.text.split()
    return len(words) > 2 and sum(not w.strip("_") for w in words) >= _MASKED_SHARE * len(words)


def trimmed(text: str, start: int) -> tuple[int, int]:
    """Give the offsets of an excerpt that stands at `start`, less the whitespace around it."""
    return start + len(text) - len(text.lstrip()), start + len(text.rstrip())


def _index_at(starts: Sequence[int], offset: int) -> int:
    """Give the index of the stretch that holds `offset`, where `starts` has each one's start."""
    return max(0, bisect_right(starts, offset) - 1)


def indices_from(starts: Sequence[int], offsets: Iterable[int]) -> set[int]:
    """Give for each offset the index of the first of `starts` that is not before it, if any."""
    return {bisect_left(starts, offset) for offset in offsets} - {len(starts)}
