"""Section 7: one discourse parser, given the EDUs of each segmentation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import accumulate
from typing import Any

from spacy_edu import Document, EduError
from spacy_edu.data.sentence import LabelledSentence
from spacy_edu.evaluation.measures import visible_before
from spacy_edu.io.finding import InputFile
from spacy_edu.segmenter import Labels

from .parses import Split
from .rst_parser import RstParser, Text
from .rst_trees import Unit, parseval, read_tree
from .workspace import Workspace


def discourse_trees(workspace: Workspace, split: str) -> list[tuple[Document, InputFile]]:
    files = {f.name: f for f in map(InputFile, workspace.discourse_trees.rglob("*.dis"))}
    documents = workspace.documents(split)
    for document in documents:
        if document.name not in files:
            raise EduError(
                f"{workspace.discourse_trees} has no {document.name}.dis. Name the folder of the "
                "corpus's discourse trees, or run: spacy project run fetch --force"
            )
    return [(document, files[document.name]) for document in documents]


def parsing_scores(
    workspace: Workspace, splits: Mapping[str, Split], segmentations: Mapping[str, Sequence[Labels]]
) -> dict[str, Any]:
    """For each segmentation of test and each document, the counts of every measure."""
    parser = RstParser(_examples(workspace, "train", splits["train"]))
    test = list(_examples(workspace, "test", splits["test"]))
    scores: dict[str, Any] = {name: [] for name in segmentations}
    for name, labels in segmentations.items():
        for (text, _, gold), own in zip(test, splits["test"].by_document(labels), strict=True):
            counts = parseval(gold, parser(text, _edges(own)), text.sentence_starts)
            scores[name].append({measure: astuple(count) for measure, count in counts.items()})
    return scores


def _examples(
    workspace: Workspace, name: str, split: Split
) -> Iterator[tuple[Text, list[int], Unit]]:
    by_document = split.by_document(split.sentences)
    for (document, file), own in zip(discourse_trees(workspace, name), by_document, strict=True):
        edges = _edges([sentence.labels() for sentence in own])
        tree = read_tree(file.path.read_text("utf-8", "replace"), edges, str(file.path))
        yield _text(document, own), edges, tree


def _text(document: Document, examples: Sequence[LabelledSentence]) -> Text:
    words = [word for example in examples for word in example.sentence.words]
    before = visible_before(document.text)
    paragraphs = {before[start] for start in document.paragraph_starts()}
    offsets = accumulate(map(len, words), initial=0)
    return Text(
        [word.lower() for word in words],
        [tag for example in examples for tag in example.sentence.tree.tags],
        list(accumulate((len(e.sentence.words) for e in examples[:-1]), initial=0)),
        [word for word, offset in enumerate(offsets) if offset in paragraphs],
    )


def _edges(sentences: Sequence[Labels]) -> list[int]:
    opens = [label for labels in sentences for label in (True, *labels)]
    return [word for word, is_start in enumerate([*opens, True]) if is_start]
