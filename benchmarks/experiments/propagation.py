"""The paper's Section 7: how the discourse parser scores on the EDUs of each segmenter."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from itertools import accumulate
from typing import Any

from spacy_edu import Document, EduError
from spacy_edu.data.document import edus_from_starts
from spacy_edu.data.languages import ENGLISH
from spacy_edu.data.passage import LabelledSentence
from spacy_edu.data.relations import relation_class
from spacy_edu.edu import Labels
from spacy_edu.evaluation.measures import Annotation, visible_before
from spacy_edu.models.resolve import Task
from spacy_edu.models.settings import RstSettings
from spacy_edu.rst import binary
from spacy_edu.run.engine import Engine
from spacy_edu.run.job import Job

from .corpus_splits import CorpusSplit
from .rst_parseval import rst_parseval
from .workspace import Workspace


def require_rst_trees(workspace: Workspace) -> None:
    """Raise an error if a test document has no discourse tree."""
    for document in workspace.documents("test"):
        if document.rst_tree is None:
            raise EduError(
                f"{workspace.test}: {document.name} has no discourse tree. Use the DocBins of: "
                "spacy project run convert-for-weights"
            )


def rst_parsing_scores(
    workspace: Workspace, test: CorpusSplit, segmentations: Mapping[str, Sequence[Labels]]
) -> dict[str, Any]:
    """Parse test over each segmentation's EDUs, and give each document's Parseval counts."""
    engine = Engine(Job(language=ENGLISH, task=Task.PARSE, rst=RstSettings(workspace.rst_model)))
    documents = list(
        zip(workspace.documents("test"), test.by_document(test.sentences), strict=True)
    )
    scores: dict[str, Any] = {name: [] for name in segmentations}
    for name, labels in segmentations.items():
        for (gold, sentences), document_labels in zip(
            documents, test.by_document(labels), strict=True
        ):
            parsed = engine.run(_segmented(gold, sentences, document_labels))
            starts = sorted(Annotation.of(parsed).sentences)
            counts = rst_parseval(_splits(gold), _splits(parsed), starts)
            scores[name].append({measure: astuple(count) for measure, count in counts.items()})
    return scores


def _segmented(
    document: Document, sentences: Sequence[LabelledSentence], labels: Sequence[Labels]
) -> Document:
    """Give the document with the EDUs that these labels make, and without its gold tree."""
    visible = [offset for offset, char in enumerate(document.text) if not char.isspace()]
    sizes = [len(word) for example in sentences for word in example.sentence.words]
    offsets = [visible[count] for count in accumulate(sizes[:-1], initial=0)]
    opens = [label for sentence_labels in labels for label in (True, *sentence_labels)]
    starts = [offset for offset, is_start in zip(offsets, opens, strict=True) if is_start]
    firsts = accumulate((len(example.sentence.words) for example in sentences[:-1]), initial=0)
    return replace(
        document,
        edus=edus_from_starts(document.text, starts),
        sentence_starts=[offsets[word] for word in firsts],
        rst_tree=None,
    )


def _splits(document: Document) -> list[binary.Split]:
    """List the splits of a document's discourse tree, as offsets that skip whitespace.

    Offsets, unlike EDU numbers, let us compare trees that are built over different EDUs.
    """
    before = visible_before(document.text)
    edges = [*(before[edu.start] for edu in document.require_edus()), before[-1]]
    return [
        binary.Split(edges[start], edges[middle], edges[end], roles, relation_class(relation))
        for start, middle, end, roles, relation in binary.splits_of(document.rst_tree)
    ]
