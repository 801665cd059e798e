"""Labels a folder of plain text with a teacher, for a student encoder to learn from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar, cast

from ..data.ancestry import Ancestry
from ..data.batching import batches
from ..data.document import Document
from ..data.progress import progress
from ..edu.passes import Segmenter
from ..edu.stage import EduFinder
from ..edu.syntax.sources import WINDOWS
from ..errors import EduError
from ..formats.files.finding import InputFile, find_files
from ..formats.files.inputs import ReadOptions, read_files
from ..models.model import Model
from ..models.resolve import load_encoder, load_model, resolve
from ..models.settings import Settings
from ..models.stages import load_finder
from ..spacy_doc.blank import blank_pipeline
from ..spacy_doc.tokenising import with_tokens
from ..storage.folders import packed
from ..storage.model_files import as_json, sha256
from ..training.hard_cases import HardCases
from ..training.teaching import (
    TeacherLabels,
    as_document,
    by_evidence,
    label_documents,
    most_doubted,
    relabelled,
    write_shard,
)

Item = TypeVar("Item")
_PAGE_CHARACTERS, _SHARD_CHARACTERS = 2_000, 100_000


@dataclass(frozen=True)
class Selection:
    """Which text a teacher labels. A slow teacher has time for only some of it."""

    # The encoder whose doubts choose the text, and the share of the text to choose.
    student: str = "shallow"
    share: float = 1.0
    # The most words to take from one file, so that no genre outweighs the rest. 0 takes all.
    words_per_file: int = 0
    # The student reads a fair sample of about this many of those words. 0 takes all.
    words: int = 0
    # A file of hard cases, whose sentences are all labelled too.
    hard_cases: Path | None = None

    def __post_init__(self) -> None:
        if not 0 < self.share <= 1:
            raise EduError(f"share must lie above 0 and be at most 1, got {self.share:g}.")


def teach(teacher: str, source: str, output: Path, temperature: float = 1, **options: Any) -> None:
    """Label texts in `source` with `teacher`, and write the labels to `output`.

    The teacher is a model, or the folder of an encoder, whose log-odds are then divided by
    `temperature`. `options` are those of `Selection`. Each shard is named by a hash of all that it
    depends on, so a second run labels only what is new.
    """
    selection = Selection(**options)
    finder, language, ancestry, identity = _loaded(teacher, temperature)
    student = load_encoder(selection.student)
    doubter = _without_crfs(resolve("fast").segmenter(student), temperature)
    nlp, files = blank_pipeline(language, splits=True), find_files([source])
    parts = _parts(files, selection.words_per_file)
    if selection.words:
        totals = accumulate(sum(len(page.split()) for page in part) for part in parts)
        parts = parts[: 1 + sum(total < selection.words for total in totals)]
    if not parts:
        raise EduError(f"{source} holds no text. Name a folder of text files or JSON Lines.")
    ancestry |= student.ancestry | Ancestry(texts=frozenset(file.name for file in files))
    jobs = [([Document("", page) for page in part], selection.share) for part in parts]
    if selection.hard_cases:
        cases = HardCases.read(selection.hard_cases, 1)
        documents = [as_document([sentence]) for sentence in cases.sentences]
        jobs += [(part, 1) for part in _in_shards(documents, lambda document: len(document.text))]
        ancestry |= cases.ancestry
    shards = []
    for documents, share in progress(jobs, "Labelling"):
        inputs = [document.text for document in documents], share, identity, student.sha256
        shards.append(f"{sha256(as_json(inputs))[:16]}.json")
        if not (output / shards[-1]).exists():
            tokenised = [with_tokens(nlp, document) for document in documents]
            doubted = most_doubted(label_documents(doubter, tokenised), share)
            write_shard(output / shards[-1], relabelled(finder, doubted))
    TeacherLabels(output, shards, ancestry).finish()
    print(f"Labelled {source} with {teacher}, into {len(shards)} shards in {output}")


def _without_crfs(model: Model, temperature: float) -> EduFinder:
    """Run a model's encoder in the way that the model does, but let it decide by itself."""
    finder = load_finder(model, Settings(layout="auto"))
    return replace(finder, segmenter=cast(Segmenter, partial(by_evidence, temperature)))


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
    if not is_encoder:
        finder = load_finder(model, Settings(layout="auto"))
        return finder, model.language, model.ancestry, sha256(packed(model.to_files()))
    identity = sha256(packed(model.encoder.to_files()) + as_json(float(temperature)))
    return _without_crfs(model, temperature), model.language, model.encoder.ancestry, identity


def _parts(files: Sequence[InputFile], words_per_file: int) -> list[list[str]]:
    """Cut the files into pages, and deal those into parts that are each a fair sample of all."""

    def shuffled(pages: Iterable[str], seed: str = "") -> list[str]:
        return sorted(pages, key=lambda page: sha256((seed + page).encode(errors="replace")))

    taken = []
    for file in files:
        texts, words = (document.text for _, document in read_files([file], ReadOptions())), 0
        for page in shuffled(page for text in texts for page in _pages(text) if page.strip()):
            if 0 < words_per_file <= words:
                break
            taken.append(page)
            words += len(page.split())
    return _in_shards(shuffled(taken, "all files"), len)


def _in_shards(items: Sequence[Item], size: Callable[[Item], int]) -> list[list[Item]]:
    return list(batches(items, size, full_size=_SHARD_CHARACTERS, most_items=_SHARD_CHARACTERS))


def _pages(text: str) -> Iterator[str]:
    """Cut a text at blank lines, but not inside fenced code, which would then be read as prose."""
    paragraphs: list[str] = []
    size = fences = 0
    for paragraph in text.split("\n\n"):
        if size >= _PAGE_CHARACTERS and fences % 2 == 0:
            yield "\n\n".join(paragraphs)
            paragraphs, size = [], 0
        paragraphs.append(paragraph)
        size, fences = size + len(paragraph), fences + paragraph.count("```")
    yield "\n\n".join(paragraphs)
