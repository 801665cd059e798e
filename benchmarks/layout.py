"""Measures what markup and wrapping do to the EDUs, and what the layout costs on plain prose.

python -m benchmarks.layout corpus/dev.spacy
"""

import argparse
import random
import re
import statistics
import textwrap
from collections.abc import Callable, Sequence
from functools import partial

import spacy
from spacy.language import Language

import spacy_edu
from spacy_edu import Document, Edu
from spacy_edu.evaluation.measures import Annotation, Confusion

from .pages import table
from .timing import seconds, word_count

MARKS = ("**{}**", "[{}](https://example.org/a_page.html)", "`{}`")
MARKED_SHARE = 1 / 8
WIDTHS = (60, 72, 80)
# A changed text, and for each of its offsets the one in the plain text.
Changed = tuple[str, Sequence[int]]


def marked_up(text: str) -> Changed:
    """Put bold, a link or code marks around some of the words, chosen by a fixed seed."""
    chance, parts, origins = random.Random(0), [], []
    for part in re.finditer(r"(\w+(?:['’]\w+)?)|\W", text):
        is_marked = part[1] and chance.random() < MARKED_SHARE
        before, _, after = (chance.choice(MARKS) if is_marked else "{}").partition("{}")
        parts += [before, part[0], after]
        origins += [part.start()] * len(before) + [*range(*part.span())] + [-1] * len(after)
    return "".join(parts), origins


def wrapped(width: int, text: str) -> Changed:
    """Wrap each paragraph at this many columns."""
    fill = partial(textwrap.fill, width=width, break_long_words=False, break_on_hyphens=False)
    changed = "\n\n".join(map(fill, text.split("\n\n")))
    visible = (offset for offset, character in enumerate(text) if not character.isspace())
    return changed, [-1 if character.isspace() else next(visible) for character in changed]


def starts(nlp: Language, text: str) -> list[int]:
    """Give the offset of each EDU."""
    doc = nlp(text)
    return [edu.start_char for edu in doc.spans["edu"]]


def agreement(
    nlp: Language, plain: dict[str, list[int]], change: Callable[[str], Changed]
) -> float:
    """Give the F1 of the changed texts' EDU starts against `plain`, those of the plain texts."""
    total = Confusion()
    for text, expected in plain.items():
        changed, origins = change(text)
        found = [
            origins[start] if origins[start] >= 0 else -start for start in starts(nlp, changed)
        ]
        total += Confusion.of(expected, found)
    return 100 * total.prf()[2]


def against_gold(documents: Sequence[Document], plain: dict[str, list[int]]) -> float:
    """Give the F1 of the plain texts' EDU starts against the corpus's."""
    total = Confusion()
    for gold in documents:
        found = Document("", gold.text, [Edu(start, start) for start in plain[gold.text]])
        total += Confusion.of(Annotation.of(gold).edus, Annotation.of(found).edus)
    return 100 * total.prf()[2]


def speeds(pipelines: Sequence[Language], documents: Sequence[Document], runs: int) -> list[int]:
    """Give each pipeline's words a second, as the median of runs that take turns."""
    texts, words = [document.text for document in documents], word_count(documents)

    def seconds_of(nlp: Language) -> float:
        return seconds(lambda: list(nlp.pipe(texts)))

    rounds = [[seconds_of(nlp) for nlp in pipelines] for _ in range(runs)]
    medians = map(statistics.median, zip(*rounds, strict=True))
    return [round(words / median) for median in medians]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="default")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    documents = list(spacy_edu.read(args.corpus))
    pipelines = {'`layout="prose"`': spacy.blank("en"), "`add_pipe`": spacy.blank("en")}
    for nlp, layout in zip(pipelines.values(), ("prose", "auto"), strict=True):
        nlp.add_pipe("edu_segmenter", config={"model": args.model, "layout": layout})
    pipelines["`load()`"] = spacy_edu.load(args.model)
    changes = {"with markup, against its plain result": marked_up}
    changes |= {f"wrapped at {width}, likewise": partial(wrapped, width) for width in WIDTHS}
    columns = []
    for nlp in pipelines.values():
        plain = {document.text: starts(nlp, document.text) for document in documents}
        figures = [
            against_gold(documents, plain),
            *(agreement(nlp, plain, c) for c in changes.values()),
        ]
        columns.append([f"{figure:.2f}" for figure in figures])
    rows = [*zip(["raw text, against gold", *changes], *columns, strict=True)]
    rows.append(("words a second", *speeds(list(pipelines.values()), documents, args.runs)))
    print(table(["F1", *pipelines], rows))


if __name__ == "__main__":
    main()
