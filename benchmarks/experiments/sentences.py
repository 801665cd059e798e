"""Lists test sentences that the full model gets right and an ablated one does not (Figure 6)."""

from collections.abc import Sequence

from spacy_edu.edu import Labels

from .corpus_splits import parsed_split
from .results import ablated
from .workspace import Workspace


def sentences_report(workspace: Workspace) -> str:
    """Write the list as text. It quotes the corpus, so it is never copied into docs/."""
    names = ("CRF", "CRF-p", "CRF-g")
    predictions = [ablated(workspace, "CRF", name[3:])["test"] for name in names]
    sections: dict[str, list[str]] = {
        "Both weaker models are wrong": [],
        "One weaker model is wrong": [],
    }
    test = parsed_split(workspace, "paper", "test").sentences
    for example, *found in zip(test, *predictions, strict=True):
        rows = [row for row in zip(names, found, strict=True) if row[1] != example.labels()]
        if rows and found[0] == example.labels():
            words = example.sentence.words
            lines = [f"{n:6}{_bracketed(words, cuts)}" for n, cuts in [(names[0], found[0]), *rows]]
            list(sections.values())[2 - len(rows)].append("\n".join(lines))
    parts = (
        f"# {title}: {len(entries)}\n\n" + "\n\n".join(entries)
        for title, entries in sections.items()
    )
    return "\n\n".join(parts) + "\n"


def _bracketed(words: Sequence[str], labels: Labels) -> str:
    marked = (f"] [ {word}" if cut else word for word, cut in zip(words[1:], labels, strict=True))
    return " ".join(["[", words[0], *marked, "]"])
