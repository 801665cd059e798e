"""Time and memory on extreme Docs, at a tenth of the size and at full size, under caps.

python -m benchmarks.limits [MODEL]
"""

import multiprocessing
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import spacy
from spacy.tokens import Doc

from spacy_edu import EduError
from spacy_edu.data.syntax_tree import DEEPEST_TREE
from spacy_edu.spacy_doc.keys import TREES_KEY

from .pages import table

SIZE = 100_000
CAP_BYTES, CAP_SECONDS = 4 << 30, 900
_WORDS = "we they left stayed because and the old road town was closed when it rained".split()
SHAPES = {
    "words without punctuation": lambda n: random.Random(0).choices(_WORDS, k=n),
    "one word, of ten times as many characters": lambda n: ["ab" * 5 * n],
    "blank lines": lambda n: ["Start", *["\n\n"] * n, "End"],
    "nested brackets": lambda n: [*"(" * (n // 2), "word", *")" * (n // 2)],
}
# Docs that come with constituency trees, and the depth of those. None makes one tree of all words.
TREES = {
    "words in given trees of the greatest depth": DEEPEST_TREE,
    "levels in one given tree": None,
}


def measure(model: str, shape: str, size: int) -> tuple[float, float, str]:
    """Segment one extreme Doc. Give the seconds, the growth of peak MB, and how it ended."""
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))
    nlp = spacy.blank("en")
    config = {"model": model, "parser": "doc" if shape in TREES else "auto"}
    segmenter = nlp.add_pipe("edu_segmenter", config=config)
    segmenter(_with_trees(nlp, 2, 2))  # loads the encoder
    if shape in TREES:
        doc = _with_trees(nlp, size, TREES[shape] or size)
    else:
        doc = Doc(nlp.vocab, words=SHAPES[shape](size))
    before, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
    try:
        segmenter(doc)
        outcome = "segmented"
    except EduError:
        outcome = "refused"
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return time.perf_counter() - started, grown / 1000, outcome


def _with_trees(nlp: spacy.Language, size: int, depth: int) -> Doc:
    words = random.Random(0).choices(_WORDS, k=size)
    doc = Doc(nlp.vocab, words=words, sent_starts=[i % depth == 0 for i in range(size)])
    doc.user_data[TREES_KEY] = ["(S (NN word) " * depth + ")" * depth] * (size // depth)
    return doc


def main(model: str = "default") -> None:
    rows = []
    for shape in (*SHAPES, *TREES):
        results = []
        for size in (SIZE // 10, SIZE):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                results.append(fresh.submit(measure, model, shape, size).result())
        seconds, megabytes, outcomes = zip(*results, strict=True)
        cells = "{:.2f} / {:.2f}".format(*seconds), "{:.0f} / {:.0f}".format(*megabytes)
        rows.append([shape, *cells, outcomes[1]])
        print(*rows[-1], file=sys.stderr)
    print(table((f"{SIZE // 10:,} / {SIZE:,}", "seconds", "added MB", ""), rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
