"""Scores the connective finder beside plain baselines, and times it.

python -m benchmarks.connectives GUM eng.pdtb.gum_dev.conllu

GUM is a folder with splits.md and dep/. The other file is DISRPT's, which says which words are
connectives. The senses and the arguments are those of GUM's `PDTB=`.
"""

import argparse
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import spacy_edu
from spacy_edu import Connective, Document
from spacy_edu.evaluation.connective_scores import ConnectiveTally
from spacy_edu.project.gum import NON_COMMERCIAL_GENRES, split_names
from spacy_edu.training.reserve import genre

_LONGEST_PHRASE = 4


def gum_documents(gum: Path, names: Iterable[str]) -> list[Document]:
    return [found for name in names for found in spacy_edu.read(gum / "dep" / f"{name}.conllu")]


def phrases_at(document: Document, word: int) -> list[tuple[str, int, int]]:
    """List the phrases that start at a word, the longest first, each with its offsets."""
    tokens = document.tokens_or_words()[word : word + _LONGEST_PHRASE]
    start = tokens[0][0]
    return [(document.text[start:end].lower(), start, end) for _, end in reversed(tokens)]


def word_list(train: Sequence[Document]) -> dict[str, tuple[str, float]]:
    """List the phrases that are often connectives, each with its commonest sense and its share."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    for document in train:
        for found in document.connectives or ():
            labels[document.text[found.start : found.end].lower()][found.label] += 1
        words = range(len(document.tokens_or_words()))
        uses.update(phrase for word in words for phrase, *_ in phrases_at(document, word))
    return {
        phrase: (label, count / uses[phrase])
        for phrase, counts in labels.items()
        for label, count in counts.most_common(1)
        if uses[phrase] and counts.total() > 0.4 * uses[phrase]
    }


def baseline(listed: dict[str, tuple[str, float]], document: Document) -> Document:
    """Mark each listed phrase. Its arguments are the sentence's halves, or two sentences."""
    found, reach = [], 0
    edges = [*(document.sentence_starts or ()), len(document.text)]
    for word in range(len(document.tokens_or_words())):
        for phrase, start, end in phrases_at(document, word):
            if phrase in listed and start >= reach:
                sentence, (label, score), reach = (
                    bisect_right(edges, start) - 1,
                    listed[phrase],
                    end,
                )
                other = edges[max(0, sentence - (start == edges[sentence]))], start
                arguments = (other,), ((end, edges[sentence + 1]),)
                found.append(Connective(start, end, (label,), arguments, score))
    return replace(document, connectives=found)


def show(title: str, gold: Sequence[Document], find: Callable[[Document], Document]) -> None:
    tally = ConnectiveTally()
    for document in gold:
        tally.add(document, find(replace(document, connectives=None)))
    figures = (f"{n.removeprefix('connectives_')} {v:.3f}" for n, v in tally.scores().items())
    print(f"{title}: {', '.join(figures)}", flush=True)


def relative_speed(texts: Sequence[str], model: str | None) -> float:
    """Give the median, over the texts, of the speed with the finder over the speed without."""
    plain, finding = spacy_edu.load(), spacy_edu.load()
    finding.add_pipe("connective_finder", config={"model": model})
    plain(texts[0]), finding(texts[0])
    ratios = []
    for turn, text in enumerate(texts):
        seconds = {}
        for nlp in (plain, finding) if turn % 2 else (finding, plain):
            start = time.process_time()
            nlp(text)
            seconds[nlp] = time.process_time() - start
        ratios.append(seconds[plain] / seconds[finding])
    return median(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum", type=Path)
    parser.add_argument("disrpt", type=Path)
    parser.add_argument("--model", help="a trained finder's folder")
    args = parser.parse_args()
    gold = list(spacy_edu.read(args.disrpt))
    for document, full in zip(gold, gum_documents(args.gum, (d.name for d in gold)), strict=True):
        described = {found[:2]: found for found in full.connectives or ()}
        document.connectives = [described.get(c[:2], c) for c in document.connectives or ()]
    names = split_names(args.gum)["train"]
    listed = word_list(
        gum_documents(args.gum, (n for n in names if genre(n) not in NON_COMMERCIAL_GENRES))
    )
    nlp = spacy_edu.load()
    nlp.add_pipe("connective_finder", config={"model": args.model})
    show("word list", gold, lambda document: baseline(listed, document))
    show("gold words and sentences", gold, lambda d: next(spacy_edu.segment(nlp, d)))
    show("raw text", gold, lambda d: next(spacy_edu.segment(nlp, d.text)))
    print(f"speed with over without: {relative_speed([d.text for d in gold], args.model):.3f}")


if __name__ == "__main__":
    main()
