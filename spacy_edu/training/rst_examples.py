"""The examples that a discourse parser trains on: whole trees, and stretches cut out of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random

from ..data.ancestry import Ancestry
from ..data.document import Document, Tokenise
from ..encoding.encoder import Encoder, fingerprint
from ..layout.structure import AUTO, with_earlier_structure
from ..rst.binary import Split, splits_of
from ..rst.parser import MOST_EDUS_AT_ONCE
from ..rst.search import Label
from ..rst.units import SENTENCE, Unit, units_of

_WHOLE_SHARE, _WITHOUT_LAYOUT_SHARE = 0.35, 0.1
_FEWEST_EDUS, _MOST_EDUS = 20, 70


@dataclass(frozen=True)
class RstExample:
    """A run of EDUs, and the splits of their binary discourse tree.

    `treebank` says where they come from, if a parser trains on several. `source` records
    their document.
    """

    units: Sequence[Unit]
    splits: Sequence[Split]
    treebank: str = ""
    source: Ancestry = field(default_factory=Ancestry, repr=False)

    @property
    def size(self) -> int:
        return sum(len(unit.words) for unit in self.units)

    def stretch(self, start: int, end: int) -> "RstExample":
        """Cut the example down to the EDUs from `start` to `end`, and the splits between them."""
        splits = [
            Split(max(a, start) - start, middle - start, min(b, end) - start, *label)
            for a, middle, b, *label in self.splits
            if start < middle < end
        ]
        return replace(self, units=self.units[start:end], splits=splits)


def rst_examples(documents: Iterable[Document], tokenise: Tokenise) -> list[RstExample]:
    """Make an example of each document that has a discourse tree."""
    return [
        RstExample(
            units_of(with_earlier_structure(document.tokenised(tokenise), AUTO)),
            splits_of(tree),
            source=ancestry_of(document),
        )
        for document in documents
        if (tree := document.checked_rst_tree())
    ]


def ancestry_of(document: Document) -> Ancestry:
    """Give the record of having learnt from a document."""
    return Ancestry(documents={fingerprint([document.text]): document.name})


def trained_ancestry(start: Encoder, examples: Iterable[RstExample]) -> Ancestry:
    """Give all that a parser has learnt from, once it is trained from `start` on the examples."""
    return start.ancestry.union(example.source for example in examples)


def labels_in(examples: Iterable[RstExample]) -> list[Label]:
    """List the pairs of a nuclearity and a relation that the examples use."""
    return sorted({split[3:] for example in examples for split in example.splits})


def rst_batches(
    examples: Sequence[RstExample], epochs: float, rng: Random
) -> Iterator[list[RstExample]]:
    """Yield shuffled batches. Each has two examples of similar size, one for each thread."""
    while epochs > 0:
        parts = [_disguised(part, rng) for whole in examples for part in _parts(whole, rng)]
        parts = sorted((part for part in parts if part.splits), key=lambda part: part.size)
        batches = [parts[i : i + 2] for i in range(0, len(parts), 2)]
        rng.shuffle(batches)
        yield from batches[: max(1, round(len(batches) * epochs))]
        epochs -= 1


def _parts(example: RstExample, rng: Random) -> Iterator[RstExample]:
    """Yield a document whole, or more often cut into stretches, which give more training steps.

    The cuts tend to fall where the tree's largest nodes are split.
    """
    count = len(example.units)
    if count <= MOST_EDUS_AT_ONCE and rng.random() < _WHOLE_SHARE:
        yield example
        return
    widths, edges = {split.middle: split.end - split.start for split in example.splits}, [0]
    while count - edges[-1] > _MOST_EDUS:
        reach = range(edges[-1] + _FEWEST_EDUS, edges[-1] + _MOST_EDUS)
        edges.append(max(reach, key=lambda edu: widths.get(edu, count) * rng.random()))
    yield from (example.stretch(start, end) for start, end in pairwise([*edges, count]))


def _disguised(example: RstExample, rng: Random) -> RstExample:
    """Hide the layout of some examples, as many users' files have no paragraphs or headings."""
    if rng.random() >= _WITHOUT_LAYOUT_SHARE:
        return example
    units = [replace(unit, gap=min(unit.gap, SENTENCE), kind=0) for unit in example.units]
    return replace(example, units=units)
