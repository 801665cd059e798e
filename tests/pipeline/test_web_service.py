"""The manual's recipe for a server gives right results under threads, and does not grow."""

import re
from concurrent.futures import ThreadPoolExecutor

from helpers import ROOT


def test_threads_get_their_own_results_and_the_vocabulary_stays_flat():
    section = (ROOT / "docs" / "scale.md").read_text("utf-8").split("## A web service")[1]
    recipe = {}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], recipe)

    def handle(number):
        edus = recipe["segment"](f"Parcel x{number}y is late because it snowed.")
        nlp = recipe["of_thread"].nlp
        reader = nlp.get_pipe("edu_segmenter")._engine.finder.analyser.reader
        return edus, (sum(1 for _ in nlp.vocab), len(nlp.vocab.strings)), id(reader)

    with ThreadPoolExecutor(3) as server:
        edus, sizes, readers = zip(*server.map(handle, range(150)), strict=True)
    assert list(edus) == [[f"Parcel x{n}y is late", "because it snowed."] for n in range(150)]
    assert len(set(sizes)) == len(set(readers)) == 1
