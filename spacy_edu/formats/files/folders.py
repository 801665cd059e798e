"""Searches a folder: which of its files are read, and why each of the others is passed over."""

import hashlib
import os
import re
import stat
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ...errors import EduError, EduWarning, some_of, warn
from ..catalogue import READABLE, format_by_extension
from .reading import INSTALL_EXTRA, ReadOptions, lacks_extra, read_file

# The formats that can hold EDUs.
ANNOTATED = (
    *("conllu", "tok", "spacy", "dis", "rs4", "rs3"),
    *("rsd", "dep", "jsonl", "edus", "csv", "tsv"),
)
# A corpus keeps each document in several of these formats, under one name.
_CORPUS_FORMATS = ("txt", "ptb", *ANNOTATED)
# What the copies of one text may differ in. A treebank spells quotation marks its own way.
_SPACES_AND_QUOTES = re.compile(r"""[\s"'`“”‘’]+""")
_OUR_PAGE, _PAGE_HEAD_BYTES = b'<body><div class="spacy-edu">', 1 << 16


class PassedOver:
    """Counts the files that are not read, by the reason and by their extension."""

    def __init__(self) -> None:
        self._files: dict[str, list[Path]] = defaultdict(list)

    def add(self, path: Path, reason: str) -> None:
        self._files[reason].append(path)

    def __len__(self) -> int:
        return sum(map(len, self._files.values()))

    def __str__(self) -> str:
        parts = []
        for reason, paths in self._files.items():
            kinds = Counter(path.suffix.lower() or "without an extension" for path in paths)
            counts = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
            example = f"such as {paths[0]}" if len(paths) > 1 else paths[0]
            parts.append(f"{counts} ({example}: {reason})")
        return f"passed over {len(self)} file(s): {'; '.join(parts)}."


def is_standalone(path: Path) -> bool:
    """Tell whether a file is a web page, a PDF or the like, which is never a corpus's copy."""
    format_name = format_by_extension(path)
    return format_name in READABLE and format_name not in _CORPUS_FORMATS


def document_name(path: Path) -> str:
    """Give a file's name less its extension, and less the ".out" of RST-DT's wsj_0600.out.dis."""
    return path.stem[:-4] if path.stem.lower().endswith(".out") else path.stem


def walk(root: Path) -> list[Path]:
    """List the files in a folder and its subfolders, except the hidden ones.

    A link is followed, unless it leads into or above a folder that is searched anyway.
    """
    paths, unreadable = [], []
    entered = {Path(os.path.realpath(root))}

    def is_new(folder: Path) -> bool:
        if not folder.is_symlink():
            return folder.name.upper() != "__MACOSX"
        target = Path(os.path.realpath(folder))
        if any(target.is_relative_to(seen) or seen.is_relative_to(target) for seen in entered):
            unreadable.append(f"{folder} (a link that leads back among the folders that are read)")
            return False
        entered.add(target)
        return True

    def note(error: OSError) -> None:
        unreadable.append(f"{error.filename} ({error.strerror})")

    for folder, subfolders, names in os.walk(root, onerror=note, followlinks=True):
        subfolders[:] = [n for n in sorted(subfolders) if n[0] != "." and is_new(Path(folder, n))]
        for path in (Path(folder, name) for name in names if not name.startswith((".", "~$"))):
            try:
                if stat.S_ISREG(path.stat().st_mode):
                    paths.append(path)
                else:
                    unreadable.append(f"{path} (no regular file)")
            except OSError as error:
                note(error)
    if unreadable:
        warn(f"{root}: could not read {some_of(unreadable)}.")
    return sorted(paths)


def files_to_read(
    paths: Sequence[Path], wanted: Sequence[str], passed_over: PassedOver, *, is_stated: bool
) -> list[Path]:
    """Choose among a folder's files, and count the others in `passed_over`.

    wanted: the formats to read. Of files with one name and one text, the earliest format is read.
    is_stated: whether the user has named the format.
        If no file has its extension, text files and files of unknown kinds are read as it.
    """
    formats = {path: format_by_extension(path) for path in paths}
    ranks = {path: wanted.index(name) for path, name in formats.items() if name in wanted}
    if is_stated and not ranks:
        ranks = {
            path: name != "txt"
            for path, name in formats.items()
            if name in ("txt", None) or (wanted == ["txt"] and is_standalone(path))
        }
    missing = {name for name in wanted if lacks_extra(name) and not is_stated}
    reasons: dict[Path, str] = {}
    chosen: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    fingerprint = cache(_fingerprint)

    def is_copy(path: Path, other: Path) -> bool:
        if is_standalone(path) or is_standalone(other):
            return False
        # RST-DT makes wsj_0600.out.dis and wsj_0600.out.edus of one file, with slips in the text.
        if path.stem == other.stem != document_name(path):
            return True
        return fingerprint(path) is not None and fingerprint(path) == fingerprint(other)

    for path in sorted(ranks, key=ranks.__getitem__):
        namesakes = chosen[path.parent, document_name(path)]
        if formats[path] == "html" and _is_our_page(path):
            reasons[path] = "written by spacy-edu"
        elif formats[path] in missing:
            reasons[path] = f"for the documents extra, {INSTALL_EXTRA}"
        elif any(is_copy(path, other) for other in namesakes):
            reasons[path] = "a file of the same name and text is read instead"
        else:
            namesakes.append(path)
    for path, name in formats.items():
        if path in reasons:
            passed_over.add(path, reasons[path])
        elif path not in ranks and name not in READABLE:
            passed_over.add(path, "no format that can be read")
        elif path not in ranks:
            passed_over.add(path, f"not {wanted[0]}" if is_stated else "no format with EDUs")
    return sorted(path for namesakes in chosen.values() for path in namesakes)


def _fingerprint(path: Path) -> bytes | None:
    """Hash a file's texts, and its records' fields. Give None if the file cannot be read."""
    digest = hashlib.sha256()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EduWarning)  # they are given when the file is read
        try:
            for document in read_file(path, "", ReadOptions(), set()):
                fields = {k: str(v) for k, v in document.fields.items() if k != "id"}
                digest.update(ascii([_SPACES_AND_QUOTES.sub("", document.text), fields]).encode())
        except (EduError, OSError):
            return None
    return digest.digest()


def _is_our_page(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _OUR_PAGE in file.read(_PAGE_HEAD_BYTES)
    except OSError:  # the reader will report it
        return False
