"""Labels a folder of plain text with a teacher, for an encoder or a parser to learn from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import cast

from ..data.ancestry import Ancestry
from ..data.batching import batches
from ..data.document import Document
from ..data.progress import progress
from ..edu.passes import Segmenter
from ..edu.stage import EduFinder
from ..edu.syntax.sources import WINDOWS
from ..errors import EduError, result_of
from ..formats.files.finding import InputFile, find_files
from ..formats.files.inputs import ReadOptions, read_files
from ..formats.files.outputs import Output
from ..models.model import Model
from ..models.resolve import load_encoder, load_model, resolve
from ..models.settings import RstSettings, Settings
from ..models.stages import load_finder
from ..run.engine import Engine
from ..run.job import Job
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

_PAGE_CHARACTERS, _SHARD_CHARACTERS = 2_000, 100_000
# A page for a discourse tree is about as long as one of GUM's documents.
_TREE_PAGE_CHARACTERS = 4_000


def teach(
    teacher: str,
    source: str,
    output: Path,
    temperature: float = 1,
    words_per_file: int = 0,
    hard_cases: Path | None = None,
) -> None:
    """Label the texts in `source` with EDUs, sentences and syntax, and write them to `output`.

    teacher: a model, or the folder of an encoder, whose log-odds are divided by `temperature`.
    words_per_file: about how many words of each file the teacher labels, so that no genre
        outweighs the rest. It gets those that the shallow encoder doubts most. 0 labels all.
    hard_cases: a file of hard cases, whose sentences are all labelled too.
    """
    finder, language, ancestry, identity = _loaded(teacher, temperature)
    student = resolve("fast").segmenter()
    doubter, nlp = _without_crfs(student, temperature), blank_pipeline(language, splits=True)
    jobs = []
    for file in (files := find_files([source])):
        pages = _pages_of(file, _PAGE_CHARACTERS)
        share = min(1, words_per_file / max(1, sum(map(_word_count, pages)))) or 1
        jobs += [(part, share) for part in _in_shards(pages)]
    ancestry |= student.ancestry | _ancestry_of_text(source, files, bool(jobs))
    if hard_cases:
        cases = HardCases.read(hard_cases, 1)
        jobs += [(part, 1) for part in _in_shards([as_document([s]) for s in cases.sentences])]
        ancestry |= cases.ancestry

    def label(pages: Sequence[Document], share: float, path: Path) -> None:
        doubted = most_doubted(
            label_documents(doubter, [with_tokens(nlp, p) for p in pages]), share
        )
        write_shard(path, relabelled(finder, doubted))

    identity += sha256(packed(student.to_files()))
    shards = [
        _shard(output, ".json", pages, f"{identity} {share}", partial(label, pages, share))
        for pages, share in progress(jobs, "Labelling")
    ]
    TeacherLabels(output, shards, ancestry).finish()
    print(f"Labelled {source} with {teacher}, into {len(shards)} shards in {output}")


def teach_trees(teacher: str, source: str, output: Path, words_per_file: int = 0) -> None:
    """Give pages of the texts in `source` the trees of the parser `teacher`, over `fast`'s EDUs.

    Each file gives about `words_per_file` words, from its texts' first pages on. 0 takes all.
    """
    engine, pages = Engine(Job(Settings("fast"), rst=RstSettings(teacher))), []
    for file in (files := find_files([source])):
        found = _pages_of(file, _TREE_PAGE_CHARACTERS)
        taken = zip(found, accumulate(map(_word_count, found), initial=0), strict=False)
        pages += [page for page, before in taken if not 0 < words_per_file <= before]
    ancestry = _ancestry_of_text(source, files, bool(pages))

    def label(part: Sequence[Document], path: Path) -> None:
        Output.at(path, "spacy").write((None, result_of(parsed)) for parsed in engine(part))

    identity = engine.parser.sha256 + sha256(packed(engine.model.to_files()))
    shards = [
        _shard(output, ".spacy", part, identity, partial(label, part))
        for part in progress(_in_shards(pages), "Parsing")
    ]
    TeacherLabels(
        output, shards, ancestry | engine.parser.ancestry | engine.model.ancestry
    ).finish()
    print(f"Parsed {source} with {teacher}, into {len(shards)} shards in {output}")


def _shard(
    folder: Path,
    extension: str,
    pages: Sequence[Document],
    identity: str,
    write: Callable[[Path], None],
) -> str:
    """Write a shard unless it exists, and give its name, which hashes all that it depends on."""
    name = sha256(as_json([identity, *(page.text for page in pages)]))[:16] + extension
    if not (folder / name).exists():
        write(folder / name)
    return name


def _ancestry_of_text(source: str, files: Sequence[InputFile], has_text: bool) -> Ancestry:
    if not has_text:
        raise EduError(f"{source} holds no text. Name a folder of text files or JSON Lines.")
    return Ancestry(texts=frozenset(file.name for file in files))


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


def _pages_of(file: InputFile, characters: int) -> list[Document]:
    """Cut a file's texts into pages: all the first pages, shuffled, then the second, and so on."""
    placed = [
        (number, sha256(page.encode(errors="replace")), page)
        for _, document in read_files([file], ReadOptions())
        for number, page in enumerate(_pages(document.text, characters))
    ]
    return [Document("", page) for *_, page in sorted(placed) if page.strip()]


def _word_count(page: Document) -> int:
    return len(page.text.split())


def _in_shards(pages: Sequence[Document]) -> list[list[Document]]:
    size = _SHARD_CHARACTERS
    return list(batches(pages, lambda page: len(page.text), full_size=size, most_items=size))


def _pages(text: str, characters: int) -> Iterator[str]:
    """Cut a text at blank lines, but not inside fenced code, which would then be read as prose."""
    paragraphs: list[str] = []
    size = fences = 0
    for paragraph in text.split("\n\n"):
        if size >= characters and fences % 2 == 0:
            yield "\n\n".join(paragraphs)
            paragraphs, size = [], 0
        paragraphs.append(paragraph)
        size, fences = size + len(paragraph), fences + paragraph.count("```")
    yield "\n\n".join(paragraphs)
