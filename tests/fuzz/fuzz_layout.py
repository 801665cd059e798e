"""Fuzzes the layouts with atheris. An error, a lost word or a slow text stops it: make that a test.

python tests/fuzz/fuzz_layout.py [CORPUS_FOLDER] [-max_total_time=120]

CORPUS_FOLDER keeps the inputs that reach new code, so that the next run starts from them.
"""

import json
import re
import sys
import tempfile
import time
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["spacy_edu.layout", "markdown_it"]):
    from spacy_edu.data.document import Document
    from spacy_edu.data.passage import Passage
    from spacy_edu.layout.blocks import blocks_of
    from spacy_edu.layout.structure import LAYOUTS, with_structure

TESTS = Path(__file__).parents[1]
TOKEN = re.compile(r"\w+|\S")
# For libFuzzer to insert, as it does not see what our regular expressions look for.
FRAGMENTS = [
    *r"$ $$ \[ \] \( \) \begin{align} \end{align} ``` ~~~ --- === +++ :: ** __ ]( [^1]:".split(),
    *"<blockquote> </blockquote> <h1> <pre> <!-- --> &amp; {/* */} {#a}".split(),
    *"|---| 。 （一） 一、 ①".split(),
    *["\n\n", "\n    ", "\n> ", "\n- ", "\n1. ", "\n1.1 ", "\n# ", '!!! note "a"\n    ', ".. a::"],
]
# Time for any one text, and for each of its characters, with atheris's counting switched on.
SECONDS, SECONDS_PER_CHARACTER = 0.5, 0.002


def check(data):
    """Run every layout on the bytes. Their blocks must hold each word once, in order."""
    text, started = data.decode(errors="replace"), time.process_time()
    plain = Document("", text, tokens=[token.span() for token in TOKEN.finditer(text)])
    passage = Passage.of(plain)
    for layout in LAYOUTS:
        document = with_structure(plain, layout)
        starts = [block.start for block in document.blocks]
        assert starts == sorted(set(starts)) and starts[:1] == [s for s, _ in passage.words[:1]]
        assert all(0 <= start < end <= len(text) for start, end, _ in document.markup.runs)
        blocks = blocks_of(document, passage)
        assert [w for block in blocks for w in block.extent] == list(range(len(passage.words)))
        for block in blocks:
            assert block.words and list(block.openings) == sorted(block.openings)
            assert all(word in block.extent for word in (*block.sources, *block.openings))
    assert time.process_time() - started < SECONDS + SECONDS_PER_CHARACTER * len(text), "slow"


def main(*options):
    with tempfile.TemporaryDirectory() as name:
        seeds, dictionary = Path(name, "seeds"), Path(name, "dictionary")
        seeds.mkdir()
        files = "layout_cases.jsonl", "reported_cases.jsonl"
        rows = (row for file in files for row in (TESTS / file).read_text("utf-8").splitlines())
        for number, case in enumerate(map(json.loads, rows)):
            text = case.get("text") or re.sub("[¦×]", "", case["marked"])
            (seeds / str(number)).write_text(text, "utf-8")
        escaped = ("".join(f"\\x{byte:02x}" for byte in entry.encode()) for entry in FRAGMENTS)
        dictionary.write_text("".join(f'"{entry}"\n' for entry in escaped))
        flags = ["-timeout=20", "-max_len=600", f"-dict={dictionary}"]
        atheris.Setup([sys.argv[0], *flags, *options, str(seeds)], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
