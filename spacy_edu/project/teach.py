"""Labels a folder of plain text with a teacher model, for a student encoder to learn from."""

from pathlib import Path

from ..data.batching import batches
from ..data.document import Document
from ..data.languages import ANY_LANGUAGE
from ..data.progress import progress
from ..errors import EduError
from ..io.finding import find_files
from ..io.inputs import ReadOptions, read_files
from ..models.runtime import SegmenterRuntime
from ..models.settings import Settings
from ..spacy_doc.blank import blank_pipeline
from ..spacy_doc.tokenising import with_tokens
from ..storage.folders import packed
from ..storage.model_files import as_json, sha256
from ..syntax.sources import FromWindows
from ..training.teaching import TeacherLabels, label_documents, write_shard

_SHARD_CHARACTERS = 100_000


def teach(teacher: str, source: str, output: Path) -> None:
    """Label the texts in `source` with the model `teacher`, and write the labels to `output`.

    Each shard is named by a hash of the teacher and its texts. So a second run labels only what is
    new.
    """
    runtime = SegmenterRuntime(Settings(teacher, layout="auto"), ANY_LANGUAGE)
    model, finder = runtime.model, runtime.finder()
    if model.encoder is None or not isinstance(finder.analyser.syntax, FromWindows):
        raise EduError(
            f"{teacher} cannot teach: it reads no trees from an encoder's windows. "
            'Use "accurate", or a model that was trained like it.'
        )
    nlp, identity = blank_pipeline(model.language, splits=True), sha256(packed(model.to_files()))
    texts = (document.text for _, document in read_files(find_files([source]), ReadOptions()))
    shards = []
    parts = batches(texts, len, full_size=_SHARD_CHARACTERS, most_items=_SHARD_CHARACTERS)
    for part in progress(parts, "Labelling", unit="shard"):
        shards.append(f"{sha256(as_json([identity, *part]))[:16]}.json")
        if not (output / shards[-1]).exists():
            documents = [with_tokens(nlp, Document("", text)) for text in part]
            write_shard(output / shards[-1], label_documents(finder, documents))
    if not shards:
        raise EduError(f"{source} holds no text. Name a folder of text files or JSON Lines.")
    TeacherLabels(output, shards, sorted(model.encoder.learnt_documents)).finish()
    print(f"Labelled {source} with {teacher}, into {len(shards)} shards in {output}")
