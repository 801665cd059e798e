"""Labels a folder of plain text with a teacher, for a student encoder to learn from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

from ..data.ancestry import Ancestry
from ..data.batching import batches
from ..data.document import Document
from ..data.progress import progress
from ..edu.passes import Segmenter
from ..edu.stage import EduFinder
from ..edu.syntax.sources import WINDOWS
from ..errors import EduError
from ..formats.files.finding import find_files
from ..formats.files.inputs import ReadOptions, read_files
from ..models.resolve import load_encoder, load_model, resolve
from ..models.settings import Settings
from ..models.stages import load_finder
from ..spacy_doc.blank import blank_pipeline
from ..spacy_doc.tokenising import with_tokens
from ..storage.folders import packed
from ..storage.model_files import as_json, sha256
from ..training.teaching import TeacherLabels, by_evidence, label_documents, write_shard

_EXCERPT_CHARACTERS, _SHARD_CHARACTERS = 2_000, 100_000


@dataclass(frozen=True)
class Portion:
    """Which part of the text a teacher labels. A slow teacher has time for only some of it."""

    # The share of the text that is labelled in the end, from 0 to 1.
    share: float = 1.0
    # Whether the labels that other teachers left in the folder are kept, and count in that share.
    keeps_earlier: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.share <= 1:
            raise EduError(f"share must lie above 0 and be at most 1, got {self.share:g}.")


def teach(
    teacher: str, source: str, output: Path, portion: Portion | None = None, temperature: float = 1
) -> None:
    """Label the texts in `source` with `teacher`, and write the labels to `output`.

    The teacher is a model, or the folder of an encoder, whose log-odds are then divided by
    `temperature`. Each shard is named by a hash of its texts and a hash of the teacher. So a second
    run labels only what is new.
    """
    portion = portion or Portion()
    finder, language, ancestry, identity = _loaded(teacher, temperature)
    nlp = blank_pipeline(language, splits=True)
    files = find_files([source])
    parts = _shuffled_parts(document.text for _, document in read_files(files, ReadOptions()))
    if not parts:
        raise EduError(f"{source} holds no text. Name a folder of text files or JSON Lines.")
    earlier = TeacherLabels.at(output) if portion.keeps_earlier else TeacherLabels(output, [])
    kept = {shard.partition("-")[0]: shard for shard in earlier.shards}
    shards = []
    for part in progress(parts[: max(1, round(len(parts) * portion.share))], "Labelling"):
        name = sha256(as_json(part))[:16]
        shards.append(kept.get(name, f"{name}-{identity[:8]}.json"))
        if not (output / shards[-1]).exists():
            documents = [with_tokens(nlp, Document("", text)) for text in part]
            write_shard(output / shards[-1], label_documents(finder, documents))
    texts = Ancestry(texts=frozenset(file.name for file in files))
    TeacherLabels(output, shards, earlier.ancestry | ancestry | texts).finish()
    print(f"Labelled {source} with {teacher}, into {len(shards)} shards in {output}")


def _loaded(teacher: str, temperature: float) -> tuple[EduFinder, str, Ancestry, str]:
    """Load a teacher. Also give its language, its ancestry, and a hash that identifies it."""
    if temperature <= 0:
        raise EduError(f"temperature must lie above 0, got {temperature:g}. 1 changes nothing.")
    is_encoder = Path(teacher).is_dir() and any(Path(teacher).glob("encoder-*.json"))
    is_encoder = is_encoder and not any(Path(teacher).glob("model-*.json"))
    # An encoder borrows the way in which the default model is run, but not that model's CRFs.
    model = (
        resolve("default").segmenter(load_encoder(teacher)) if is_encoder else load_model(teacher)
    )
    if not (model.encoder and model.encoder.has_chart and model.method.syntax == WINDOWS):
        raise EduError(
            f"{teacher} cannot teach: it reads no trees from an encoder's windows. "
            'Use "accurate", or a model that was trained like it.'
        )
    finder = load_finder(model, Settings(layout="auto"))
    if not is_encoder:
        return finder, model.language, model.ancestry, sha256(packed(model.to_files()))
    identity = sha256(packed(model.encoder.to_files()) + as_json(float(temperature)))
    finder = replace(finder, segmenter=cast(Segmenter, partial(by_evidence, temperature)))
    return finder, model.language, model.encoder.ancestry, identity


def _shuffled_parts(texts: Iterator[str]) -> list[list[str]]:
    """Cut texts into excerpts, and deal those into parts that are each a fair sample of all."""
    excerpts = sorted(
        (excerpt for text in texts for excerpt in _excerpts(text) if excerpt.strip()),
        key=lambda excerpt: sha256(excerpt.encode(errors="replace")),
    )
    return list(batches(excerpts, len, full_size=_SHARD_CHARACTERS, most_items=_SHARD_CHARACTERS))


def _excerpts(text: str) -> Iterator[str]:
    """Cut a text at blank lines, but not inside fenced code, which would then be read as prose."""
    paragraphs: list[str] = []
    size = fences = 0
    for paragraph in text.split("\n\n"):
        if size >= _EXCERPT_CHARACTERS and fences % 2 == 0:
            yield "\n\n".join(paragraphs)
            paragraphs, size = [], 0
        paragraphs.append(paragraph)
        size, fences = size + len(paragraph), fences + paragraph.count("```")
    yield "\n\n".join(paragraphs)
