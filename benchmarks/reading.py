"""Time to read files that invite slow parsing, at one size and at ten times that.

python -m benchmarks.reading
"""

import tempfile
from pathlib import Path

from spacy_edu import read

from .pages import table
from .timing import seconds

SIZE = 20_000
# A file's name, its content, and the text that it holds.
File = tuple[str, str, str]


def _chain(size: int) -> File:
    """Make an rs3 file in which each segment depends on the next, with its ids out of order."""
    order = [2, 1, *range(3, size + 1)]
    order[1:3] = order[2:0:-1]
    segments = "".join(f'<segment id="{n}" parent="{n + 1}">w{n}</segment>\n' for n in order)
    text = " ".join(f"w{n}" for n in range(1, size + 1))
    return "a.rs3", f"<rst><body>{segments}</body></rst>", text


def _wide(size: int) -> File:
    """Make a CSV file with very many columns."""
    names = ",".join(f"c{n}" for n in range(size))
    return "a.csv", f"text,{names}{',' * size}\nHello{',1' * size}\n", "Hello"


FILES = {
    'a text of `",` repeated': lambda n: ("a.txt", '",' * n, '",' * n),
    "a bracket, then spaces": lambda n: ("a.txt", f"({' ' * n}a", f"({' ' * n}a"),
    "an rs3 chain with an id out of order": _chain,
    "columns in a CSV": _wide,
}


def reading_time(name: str, content: str, _: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(content, "utf-8")
        return f"{seconds(lambda: list(read(Path(folder, name)))):.3f}"


if __name__ == "__main__":
    reading_time("a.txt", "The first call loads the readers.", "")
    rows = (
        [shape, *(reading_time(*file(n)) for n in (SIZE, 10 * SIZE))]
        for shape, file in FILES.items()
    )
    print(table(("seconds", SIZE, 10 * SIZE), rows))
