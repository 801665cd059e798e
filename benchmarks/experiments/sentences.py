"""As in Figure 6: the test sentences that the full model gets right and a weaker one does not."""

from collections.abc import Sequence

from spacy_edu.segmenter import Labels

from .parses import parsed
from .results import ablated
from .workspace import Workspace


def sentences_report(workspace: Workspace) -> str:
    """It quotes the corpus, so it stays in the output folder."""
    names = ("CRF", "CRF-p", "CRF-g")
    predictions = [ablated(workspace, "CRF", name[3:])["test"] for name in names]
    sections: dict[str, list[str]] = {
        "Both weaker models are wrong": [],
        "One weaker model is wrong": [],
    }
    test = parsed(workspace, "paper", "test").sentences
    for example, *found in zip(test, *predictions, strict=True):
        rows = [row for row in zip(names, found, strict=True) if row[1] != example.labels()]
        if rows and found[0] == example.labels():
            words = example.sentence.words
            lines = [f"{n:6}{_bracketed(words, own)}" for n, own in [(names[0], found[0]), *rows]]
            list(sections.values())[2 - len(rows)].append("\n".join(lines))
    parts = (f"# {title}: {len(own)}\n\n" + "\n\n".join(own) for title, own in sections.items())
    return "\n\n".join(parts) + "\n"


def _bracketed(words: Sequence[str], labels: Labels) -> str:
    marked = (f"] [ {word}" if cut else word for word, cut in zip(words[1:], labels, strict=True))
    return " ".join(["[", words[0], *marked, "]"])
