"""The discourse parser's time and memory on one long text: a corpus, and ten copies of it.

python -m benchmarks.book corpus/dev.spacy
"""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

import spacy_edu

from .pages import table
from .timing import seconds


def measure(corpus: str, copies: int) -> list[str]:
    """Parse the joined corpus, and give its words, EDUs, seconds and peak MB as a table's row."""
    text = "\n\n".join([document.text for document in spacy_edu.read(corpus)] * copies)
    nlp = spacy_edu.load("fast")
    nlp.max_length = len(text)
    doc, rst_parser = nlp(text), nlp.add_pipe("rst_parser")
    nlp("This loads the parser.")
    taken = seconds(lambda: rst_parser(doc))
    peak = resource.getrusage(resource.RUSAGE_SELF)
    sizes = len(text.split()), len(doc._.edus), taken, peak.ru_maxrss / 1000
    return [f"{size:,.0f}" for size in sizes]


def main(corpus: str) -> None:
    rows = []
    for copies in (1, 10):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            rows.append(fresh.submit(measure, corpus, copies).result())
    print(table(("words", "EDUs", "seconds to parse", "peak MB, with segmenting"), rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
