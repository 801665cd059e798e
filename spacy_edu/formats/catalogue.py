"""The table of formats, and how a file's format is found."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath

from ..data.document import Document
from ..errors import EduError
from .corpora import conllu, dep, dis, docbin, edus, merge, ptb, rs3, rsd
from .corpora.units import HAS_EDU_BREAK, SENTENCE_END
from .documents import epub, html, mail, office, pdf, subtitles, text, word
from .documents.signatures import binary_format, refuse_other_file
from .pictures import page, svg
from .records import jsonl, table
from .sink import Sink
from .source import Source


@dataclass(frozen=True)
class Format:
    """How to read and write one format. `read` or `write` is None where that cannot be done."""

    read: Callable[[Source], Iterator[Document]] | None
    write: Callable[[Iterable[Document], Sink], None] | None
    other_extensions: tuple[str, ...] = ()
    # Whether each document gets a file of its own in a folder.
    one_document: bool = False
    # Whether several documents can be written to one file at all.
    joins_documents: bool = True
    holds_trees: bool = False
    # Whether the reader takes the file's bytes, so that no text encoding is looked for.
    is_binary: bool = False
    # Gives the encoding that a file names in its own header, if it names one.
    declared_encoding: Callable[[Source], str | None] = lambda source: None
    # The modules of the "documents" extra that the reader imports.
    needs: tuple[str, ...] = ()
    # What to do with a file of a format that has no reader.
    advice: str = ""


def _tree_format(
    read: Callable[[Source], Iterator[Document]], write: Callable[[Iterable[Document], Sink], None]
) -> Format:
    return Format(read, write, one_document=True, joins_documents=False, holds_trees=True)


def _office_format(*other_extensions: str) -> Format:
    return Format(office.read, None, other_extensions, is_binary=True, needs=("anydoc", "lxml"))


# Where a folder holds one document in several formats, the earliest here is read.
FORMATS = {
    "conllu": Format(conllu.read, conllu.write, ("conll",)),
    "tok": Format(conllu.read_tok, conllu.write_tok),
    "spacy": Format(docbin.read, docbin.write, holds_trees=True, is_binary=True),
    "dis": _tree_format(dis.read, dis.write),
    "rs4": replace(_tree_format(rs3.read, rs3.write_rs4), declared_encoding=rs3.declared_encoding),
    "rs3": replace(_tree_format(rs3.read, rs3.write), declared_encoding=rs3.declared_encoding),
    "rsd": _tree_format(rsd.read, rsd.write),
    "dep": Format(dep.read, None),
    "jsonl": Format(jsonl.read, jsonl.write, ("ndjson", "json"), holds_trees=True),
    "edus": Format(edus.read, edus.write, one_document=True),
    "csv": Format(table.read, table.write_csv, holds_trees=True),
    "tsv": Format(table.read, table.write_tsv, holds_trees=True),
    "txt": Format(text.read, None, ("text", "md", "markdown", "mdx", "rst", "out")),
    "ptb": Format(ptb.read, None, ("mrg",)),
    "rels": Format(
        None,
        None,
        advice="DISRPT's table of relations has only pairs of units. Name the .conllu or .tok "
        "file of the same name, which has the whole text.",
    ),
    "merge": Format(None, merge.write, one_document=True, joins_documents=False),
    "svg": Format(None, svg.write, one_document=True, joins_documents=False, holds_trees=True),
    "docx": Format(word.read, None, ("docm", "dotx"), is_binary=True, needs=("lxml",)),
    "doc": _office_format(),
    "rtf": _office_format(),
    "pptx": _office_format("pptm", "ppsx", "ppsm", "potx"),
    "ppt": _office_format("pps"),
    "xlsx": _office_format("xlsm", "xlsb", "xltx"),
    "xls": _office_format(),
    "odt": _office_format("ott"),
    "odp": _office_format(),
    "ods": _office_format(),
    "epub": Format(epub.read, None, is_binary=True, needs=("lxml", "selectolax")),
    # The page that is written shows EDUs and trees. Reading it gives only its text.
    "html": Format(
        html.read,
        page.write,
        ("htm", "xhtml"),
        holds_trees=True,
        declared_encoding=html.declared_encoding,
        needs=("selectolax",),
    ),
    "pdf": Format(pdf.read, None, is_binary=True, needs=("pypdfium2", "spellchecker")),
    "eml": Format(mail.read, None, is_binary=True),
    "vtt": Format(subtitles.read, None),
    "srt": Format(subtitles.read, None),
}
READABLE = [name for name, format_ in FORMATS.items() if format_.read]
WRITABLE = [name for name, format_ in FORMATS.items() if format_.write]
TREE_FORMATS = [name for name, format_ in FORMATS.items() if format_.holds_trees]
CONNECTIVE_FORMATS = ["jsonl", "spacy", "html", "conllu", "tok"]
_EXTENSIONS = {e: name for name, f in FORMATS.items() for e in (name, *f.other_extensions)}
_SIGNATURES = {
    "rs3": r"(?:<[?!][^>]*>\s*)*<rst[\s>]",
    "dis": r"\(\s*Root\s*\(\s*(?:span|leaf)\s",
    "ptb": r"\(\s*(?:[A-Z0-9-]+\s*)?\([A-Z][^\s()]*\s[^()]*[()]",
    "dep": r'\{\s*"root"\s*:\s*\[',
    "jsonl": r'(?:\[\s*)?\{\s*"',
    "rsd": r"\d+\t[^\t\n]+\t\d+(?:\t[^\t\n]*){3}\t\d+\t(?:[^\t\n]+_[rm]|ROOT)\t",
    "tok": r"#\s*newdoc.*\n\s*\d+\t[^\t]+(?:\t_){7}\t",
    "conllu": r"(?:#.*\n\s*)*\d+(?:-\d+)?(?:\t[^\t\n]*){9}",
    "rels": r"doc\tunit1_toks\t",
    # A header with a text column, or two rows of four cells or more with tabs between them.
    "csv": r'(?i)(?:(?:"[\w ]{0,30}"|[\w ]{0,30})[,;\t])+"?text"?[,;\t\n]'
    r'|"?text"?[,;\t]"?\w+"?[,;\t\n]'
    r"|(?:(?:[^\t\n]+\t){3,}[^\t\n]+(?:\n|$)){2}",
}
_UNIT_MARK = re.compile(rf"{HAS_EDU_BREAK.pattern}| {SENTENCE_END}[ \t]*$", re.MULTILINE)


def named_format(name: str, choices: list[str]) -> str:
    """Give the format that a name or an extension stands for, if it is among the choices."""
    found = _EXTENSIONS.get(name.lower().lstrip("."))
    if found not in choices:
        verb = "read" if choices is READABLE else "written"
        raise EduError(f"{name!r} is no format that can be {verb}. Use: {', '.join(choices)}.")
    return found


def format_by_extension(path: PurePath) -> str | None:
    """Give the format that a path's extension stands for, if it is a known one."""
    return _EXTENSIONS.get(path.suffix.lower().lstrip("."))


def format_by_content(source: Source) -> str:
    """Guess a file's format from its start. An office file that has no reader gets an error.

    HTML, mail and subtitles are not guessed: in a .txt or .md file they are text.
    """
    if binary := binary_format(source):
        return binary
    refuse_other_file(source)
    if source.head().startswith(b"\x78\x9c"):  # zlib
        return "spacy"
    start = source.head_text()
    found = next((name for name, mark in _SIGNATURES.items() if re.match(mark, start)), "txt")
    return "edus" if found == "txt" and _UNIT_MARK.search(start) else found
