"""CoNLL-U, and DISRPT's .tok, which has the same columns and no sentences.

A block is the comments and rows between two blank lines: a sentence, or a whole document in .tok.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ...data.document import Document, edus_from_starts, indices_from, is_masked
from ...data.originals import ConlluSentence, Originals
from ...errors import EduError
from ..sink import Sink
from ..source import Source
from .conllu_connectives import marked_connectives, with_conn_labels
from .word_syntax import sentence_edges, word_syntax

ID, FORM, LEMMA, MISC = 0, 1, 2, 9
_NO_SENTENCES = "# sentences = unknown"
_EDU_LABEL = re.compile("(Discourse|BeginSeg|Seg)=", re.IGNORECASE)
# Anchored, as GUM also has MSeg=.
_DISRPT_LABEL = re.compile(r"(?:^|\|)(?:BeginSeg=|Seg=(?:[BI]-seg|O)\b)", re.IGNORECASE)
_DISRPT_START = re.compile(r"(?:^|\|)(?:BeginSeg=Yes|Seg=B-seg)\b", re.IGNORECASE)
_GUM_START = re.compile(r"(?:^|\|)Discourse=", re.IGNORECASE)
_BLANK_LINE_AFTER = re.compile(r"(?:^|\|)SpacesAfter=[^|]*?\\n(?:\\[rst])*\\n")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=\s*(.*))?$")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar(?:\s|$)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_MOST_IN_A_TOKEN = 50


def read(source: Source) -> Iterator[Document]:
    """Read each document of a CoNLL-U file."""
    return _documents(source, "conllu")


def read_tok(source: Source) -> Iterator[Document]:
    """Read each document of a .tok file."""
    return _documents(source, "tok")


def _documents(source: Source, format_name: str) -> Iterator[Document]:
    for name, blocks in _named_groups(source):
        if not any(block.is_broken for block in blocks):
            yield _document(source, name, blocks, format_name)


def _named_groups(source: Source) -> Iterator[tuple[str, list[ConlluSentence]]]:
    """Group the blocks into documents, each with its name. "# newdoc" opens one."""
    name, count = source.name, 0
    blocks: list[ConlluSentence] = []
    for block in _blocks(source):
        opening = next(filter(None, map(_NEW_DOCUMENT.match, block.comments)), None)
        if opening:
            if any(earlier.rows or earlier.is_broken for earlier in blocks):
                yield name, blocks
                blocks = []
            count += 1
            name = opening[1] or f"{source.name}-{count}"
        blocks.append(block)
    if blocks:
        yield name, blocks


def _blocks(source: Source) -> Iterator[ConlluSentence]:
    """Cut the file into blocks. One with a bad row is reported, and marked as broken."""
    block, last_word = ConlluSentence(1), 0
    for number, line in source.numbered_lines():
        is_comment = line.lstrip().startswith("#")
        if (block.rows or block.is_broken) and (not line or is_comment):
            yield block
            block = ConlluSentence(number + (not line))
        if is_comment:
            block.comments.append(line.lstrip())
        elif line and not block.is_broken:
            try:
                row = _row(source, number, line, last_word)
            except EduError as error:
                source.on_fault(error)
                block.is_broken = True
                continue
            if row[ID] == "1" and block.words():  # the blank line was lost
                yield block
                block = ConlluSentence(number)
            last_word = int(row[ID]) if row[ID].isdecimal() else last_word
            block.rows.append(row)
    if block.rows or block.comments or block.is_broken:
        yield block


def _row(source: Source, number: int, line: str, last_word: int) -> list[str]:
    """Cut a line into its ten columns, and check that its word follows the word `last_word`."""
    row = [cell.strip() for cell in line.split("\t")]
    if len(row) != MISC + 1:
        raise source.fault(
            number, f"expected 10 columns with tabs between them, and found {len(row)}."
        )
    if not _ID.fullmatch(row[ID]):
        raise source.fault(number, f"{row[ID]!r} is no word number such as 3, 3-4 or 3.1.")
    if not row[FORM]:
        raise source.fault(number, "the word, in column 2, is empty. Fill it in.")
    if row[ID].isdecimal() and int(row[ID]) not in (1, last_word + 1):
        raise source.fault(number, f"word {row[ID]} follows word {last_word}. Is a line missing?")
    return row


def _document(
    source: Source, name: str, blocks: list[ConlluSentence], format_name: str
) -> Document:
    """Rebuild a document's text from its words, and find its sentences, EDUs and connectives."""
    parts: list[str] = []
    tokens, lemmas, sentence_starts, edu_starts = [], [], [], []
    length, gap, label = 0, "", _start_label(blocks)
    for block in blocks:
        if parts and any(map(_NEW_PARAGRAPH.match, block.comments)):
            gap = "\n\n"
        for i, (row, has_space, misc) in enumerate(_spaced_words(block)):
            if parts and "NewPar=Yes" in misc.split("|"):
                gap = "\n\n"
            start = length + len(gap)
            parts += [gap, row[FORM]]
            length = start + len(row[FORM])
            gap = "\n\n" if _BLANK_LINE_AFTER.search(row[MISC]) else " " * has_space
            tokens.append((start, length))
            lemmas.append("" if row[LEMMA] == "_" else row[LEMMA])
            if i == 0:
                sentence_starts.append(start)
            if label.search(misc):
                edu_starts.append(start)
    text = "".join(parts)
    has_sentences = format_name == "conllu" and _NO_SENTENCES not in blocks[0].comments
    return Document(
        name,
        text,
        edus_from_starts(text, edu_starts) if edu_starts or not text else None,
        tokens,
        sentence_starts if has_sentences else None,
        connectives=marked_connectives(blocks, tokens),
        lemmas=lemmas if any(lemmas) else None,
        originals=Originals(conllu=blocks) if format_name == "conllu" else Originals(tok=blocks),
        place=source.at(blocks[0].line),
    )


def _start_label(blocks: Sequence[ConlluSentence]) -> re.Pattern[str]:
    """Choose the pattern that marks an EDU's first word in the MISC column.

    DISRPT's copy of GUM has both DISRPT's label and GUM's, and they differ. DISRPT's label wins.
    """
    has_disrpt = any(_DISRPT_LABEL.search(row[MISC]) for block in blocks for row in block.rows)
    return _DISRPT_START if has_disrpt else _GUM_START


def _spaced_words(block: ConlluSentence) -> Iterator[tuple[list[str], bool, str]]:
    """Give each word's row, whether a space follows the word, and its MISC column.

    The first word of a multiword token also gets that token's MISC.
    """
    forms = {int(row[ID]): row[FORM] for row in block.words()}
    spaces: dict[int, bool] = {}
    token_misc: dict[int, str] = {}
    for row in block.rows:
        if "." in row[ID]:
            continue
        has_space = "SpaceAfter=No" not in row[MISC].split("|")
        first, _, last = row[ID].partition("-")
        if last:
            token_misc[int(first)] = row[MISC]
            inside = range(int(first), min(int(last), int(first) + _MOST_IN_A_TOKEN) + 1)
            # "don't" is its words run together; French "du" is not "de" and "le".
            is_joined = "".join(forms.get(i, "") for i in inside) == row[FORM]
            spaces |= dict.fromkeys(inside, not is_joined) | {int(last): has_space}
        else:
            misc = f"{row[MISC]}|{token_misc.get(int(first), '')}"
            yield row, spaces.get(int(first), has_space), misc


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write the documents as CoNLL-U."""
    _write(documents, sink, "conllu")


def write_tok(documents: Iterable[Document], sink: Sink) -> None:
    """Write the documents as DISRPT's .tok."""
    _write(documents, sink, "tok")


def _write(documents: Iterable[Document], sink: Sink, format_name: str) -> None:
    """Write each document's rows as they were read, or else new ones, with its labels."""
    uses: Counter[str] = Counter()
    for number, document in enumerate(documents):
        kept = document.originals.conllu if format_name == "conllu" else document.originals.tok
        if kept or format_name == "tok":
            blocks = list(kept) or _new_tok_blocks(document)
        else:
            # A sentence's id must be unique in its file, also where documents share a name.
            name = "_".join(document.name.split()) or "doc"
            uses[name] += 1
            blocks = list(_new_blocks(document, name + f"({uses[name]})" * (uses[name] > 1)))
        # Files without this comment would run together.
        if number and not any(_NEW_DOCUMENT.match(c) for block in blocks for c in block.comments):
            sink.line(_opening(document))
        if not (kept and is_masked(document)):
            if document.edus is not None or document.connectives is None:
                blocks = list(_labelled(blocks, document))
            blocks = with_conn_labels(blocks, document)
        for block in blocks:
            for line in (*block.comments, *map("\t".join, block.rows), ""):
                sink.line(line)


def _opening(document: Document) -> str:
    name = " ".join(document.name.split())
    return f"# newdoc id = {name}" if name else "# newdoc"


def _new_blocks(document: Document, name: str) -> Iterator[ConlluSentence]:
    """Make a block for each sentence, with no EDU labels yet. `name` starts the sentences' ids."""
    tokens, syntax = document.tokens_or_words(), word_syntax(document)
    starts = [start for start, _ in tokens]
    paragraphs = indices_from(starts, document.paragraph_starts())
    comments = [_opening(document), *[_NO_SENTENCES] * (document.sentence_starts is None)]
    for number, (first, end) in enumerate(pairwise(sentence_edges(document, syntax)), start=1):
        text = " ".join(document.text[tokens[first][0] : tokens[end - 1][1]].split())
        comments += ["# newpar"] * (first in paragraphs)
        comments += [f"# sent_id = {name}-{number}", f"# text = {text}"]
        rows = []
        for i, word in enumerate(syntax[first:end], start=first):
            misc = ["NewPar=Yes"] * (i > first and i in paragraphs)
            misc += ["SpaceAfter=No"] * (starts[i + 1 : i + 2] == [tokens[i][1]])
            head = str(word.head_from(first)) if word.relation else ""
            cells = [str(i - first + 1), document.text[slice(*tokens[i])], word.lemma, word.pos]
            cells += [word.tag, word.features, head, word.relation, "", "|".join(misc)]
            rows.append([" ".join(cell.split()) or "_" for cell in cells])
        yield ConlluSentence(0, comments, rows)
        comments = []


def _new_tok_blocks(document: Document) -> list[ConlluSentence]:
    """Make the one block of a document in .tok, with no EDU labels yet."""
    words = (
        " ".join(document.text[start:end].split()) for start, end in document.tokens_or_words()
    )
    rows = [[str(number), word, *"________"] for number, word in enumerate(words, start=1)]
    return [ConlluSentence(0, [_opening(document)], rows)] if rows else []


def _labelled(blocks: list[ConlluSentence], document: Document) -> Iterator[ConlluSentence]:
    """Mark the document's EDUs in the blocks, in the style of DISRPT label that the blocks had.

    Blocks that already hold exactly these EDUs, as an annotator's, are left unchanged.
    """
    edus = document.require_edus()
    starts = [start for start, _ in document.tokens_or_words()]
    first_words = indices_from(starts, (edu.start for edu in edus))
    old_labels = [row[MISC] for block in blocks for row in block.words()]
    label = _start_label(blocks)
    old_first_words = {i for i, misc in enumerate(old_labels) if label.search(misc)}
    if old_first_words == first_words and all(edu.score is None for edu in edus):
        yield from blocks
        return
    is_old_style = any("BeginSeg=" in misc for misc in old_labels)
    begins, continues = (["BeginSeg=Yes"], []) if is_old_style else (["Seg=B-seg"], ["Seg=O"])
    word = 0
    for block in blocks:
        rows = []
        for row in block.rows:
            items = [item for item in row[MISC].split("|") if item != "_"]
            kept = [item for item in items if not _EDU_LABEL.match(item)]
            if row[ID].isdecimal():
                kept += begins if word in first_words else continues
                word += 1
            elif kept != items:
                kept += continues
            rows.append([*row[:MISC], "|".join(kept) or "_"])
        yield ConlluSentence(block.line, block.comments, rows)
