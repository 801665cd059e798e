"""The tables on streams in docs/accuracy.md and docs/speed.md. It needs the `splitters` extra.

python -m benchmarks.streams corpus/test.spacy

Each system gets a document's raw text a word at a time, each word with the whitespace after it.
"""

import argparse
import re
import time
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate

import numpy as np
from stream2sentence import generate_sentences

from spacy_edu import Document, EduStream, load, read, segment
from spacy_edu.data.document import edus_from_starts
from spacy_edu.data.stops import PAUSES, ends_with_stop
from spacy_edu.evaluation.measures import Confusion

from .pages import table

# Takes a text's pieces, and yields each chunk's text as soon as it can.
System = Callable[[Iterable[str]], Iterable[str]]
_SPOKEN_WORD = re.compile(r"\w+(?:['’.,-]\w+)*")


def by_stream(model: str, pieces: Iterable[str]) -> Iterator[str]:
    stream = EduStream(model)
    for piece in pieces:
        yield from (chunk.text for chunk in stream.feed(piece))
    yield from (chunk.text for chunk in stream.flush())


def by_marks(also: str, pieces: Iterable[str]) -> Iterator[str]:
    """Cut after a word that ends with a stop or with one of `also`, and at a paragraph's end."""
    pending = ""
    for piece in pieces:
        pending += piece
        if ends_with_stop(piece, also=also) or "\n" in piece:
            yield pending
            pending = ""
    yield pending


PEERS: dict[str, System] = {
    "sentence stops": partial(by_marks, ""),
    "any punctuation": partial(by_marks, PAUSES + "—–"),
    "stream2sentence": generate_sentences,
    "stream2sentence, every fragment": partial(generate_sentences, quick_yield_every_fragment=True),
}


def as_spoken(document: Document) -> Document:
    """Take away a document's punctuation, capitals and paragraphs, and keep its EDUs."""
    found = list(_SPOKEN_WORD.finditer(document.text))
    words, old_starts = [word[0].lower() for word in found], [word.start() for word in found]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    cuts = (starts[bisect_left(old_starts, edu.start)] for edu in document.require_edus())
    return Document(document.name, text := " ".join(words), edus_from_starts(text, cuts))


def ends(texts: Iterable[str]) -> list[int]:
    """Give where each of these consecutive texts ends, in characters that are no whitespace."""
    return list(accumulate(len("".join(text.split())) for text in texts))


def confusion(gold: Document, texts: Iterable[str]) -> Confusion:
    right, found = ends(map(gold.one_line, gold.require_edus())), ends(texts)
    if found[-1] != right[-1]:
        raise SystemExit(f"A system has changed the text of {gold.name}.")
    return Confusion.of(set(right) - {right[-1]}, set(found) - {right[-1]})


@dataclass
class Tally:
    """What one system did: its errors, each word's wait, and each piece's seconds of CPU time."""

    errors: Confusion = field(default_factory=Confusion)
    waits: list[int] = field(default_factory=list)
    words_before_first: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def add(self, system: System, document: Document) -> None:
        words, arrived = re.findall(r"\s*\S+\s*", document.text), 0

        def pieces() -> Iterator[str]:
            nonlocal arrived
            for word in words:
                arrived, started = arrived + 1, time.process_time()
                yield word
                self.seconds.append(time.process_time() - started)

        texts, arrivals = zip(*((text, arrived) for text in system(pieces())), strict=True)
        self.errors += confusion(document, texts)
        self.words_before_first.append(arrivals[0])
        chunk_ends = ends(texts)
        for count, end in enumerate(ends(words), start=1):
            self.waits.append(arrivals[bisect_left(chunk_ends, end)] - count)

    def cells(self) -> list[object]:
        return [100 * self.errors.prf()[2], float(np.mean(self.waits)), max(self.waits)]


def tally(system: System, documents: Sequence[Document]) -> Tally:
    list(system(["We left because it rained."]))  # loading is not timed
    result = Tally()
    for document in documents:
        result.add(system, document)
    return result


def in_one_call(model: str, documents: Sequence[Document]) -> tuple[float, float]:
    """Give the usual segmenter's F1 on the whole texts, and its seconds of CPU time."""
    nlp = load(model)
    nlp("We left because it rained.")
    started = time.process_time()
    found = list(segment(nlp, (document.text for document in documents)))
    seconds = time.process_time() - started
    pairs = zip(documents, found, strict=True)
    errors = (confusion(gold, map(ours.one_line, ours.require_edus())) for gold, ours in pairs)
    return 100 * sum(errors, Confusion()).prf()[2], seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--models", nargs="+", default=["fast", "default"])
    parser.add_argument("--edus", type=int, help="read only so many EDUs of each document")
    args = parser.parse_args()
    written = [replace(d, edus=d.require_edus()[: args.edus]) for d in read(args.corpus)]
    written = [Document(d.name, d.text[: d.edus[-1].end], d.edus) for d in written]
    spoken = list(map(as_spoken, written))

    accuracy, speed = [], []
    for name, system in (PEERS | {f"`{m}`": partial(by_stream, m) for m in args.models}).items():
        clean, bare = tally(system, written), tally(system, spoken)
        accuracy.append([name, float(np.mean(clean.words_before_first)), *clean.cells()])
        accuracy[-1] += bare.cells()
        if name not in PEERS:
            f1, seconds = in_one_call(name.strip("`"), written)
            bare_f1, _ = in_one_call(name.strip("`"), spoken)
            accuracy.append([f"{name} on the whole text", "", f1, "", "", bare_f1, "", ""])
            total, percentiles = sum(clean.seconds), np.percentile(clean.seconds, [50, 99])
            times = (f"{1000 * percentile:.2f}" for percentile in percentiles)
            speed.append([name, *times, round(len(clean.seconds) / total)])
            speed[-1].append(total / seconds)
    measures = ["mean wait", "longest"]
    header = ["cut by", "words before the first chunk", "F1", *measures, "F1, bare", *measures]
    print(table(header, accuracy), end="\n\n")
    header = ["model", "median ms", "99th percentile", "words a second", "times one call's time"]
    print(table(header, speed))


if __name__ == "__main__":
    main()
