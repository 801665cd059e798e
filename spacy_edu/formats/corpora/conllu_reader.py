"""Reading CoNLL-U and DISRPT's .tok, which has the same columns and no sentences.

A block is the comments and rows between two blank lines: a sentence, or a whole document in .tok.
"""

import re
from collections.abc import Iterator, Sequence

from ...data.document import Document, edus_from_starts
from ...data.originals import ConlluSentence, Originals
from ...errors import EduError
from ..source import Source

ID, FORM, LEMMA, TAG, HEAD, RELATION, MISC = 0, 1, 2, 4, 6, 7, 9
NO_SENTENCES = "# sentences = unknown"
# Anchored, as GUM also has MSeg=.
_DISRPT_LABEL = re.compile(r"(?:^|\|)(?:BeginSeg=|Seg=(?:[BI]-seg|O)\b)", re.IGNORECASE)
_DISRPT_START = re.compile(r"(?:^|\|)(?:BeginSeg=Yes|Seg=B-seg)\b", re.IGNORECASE)
_GUM_START = re.compile(r"(?:^|\|)Discourse=", re.IGNORECASE)
_BLANK_LINE_AFTER = re.compile(r"(?:^|\|)SpacesAfter=[^|]*?\\n(?:\\[rst])*\\n")
NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=\s*(.*))?$")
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
        opening = next(filter(None, map(NEW_DOCUMENT.match, block.comments)), None)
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
    """Rebuild a document's text from its words, and find its sentences and EDUs."""
    parts: list[str] = []
    tokens, lemmas, sentence_starts, edu_starts = [], [], [], []
    length, gap, label = 0, "", start_label(blocks)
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
    has_sentences = format_name == "conllu" and NO_SENTENCES not in blocks[0].comments
    return Document(
        name,
        text,
        edus_from_starts(text, edu_starts) if edu_starts or not text else None,
        tokens,
        sentence_starts if has_sentences else None,
        lemmas=lemmas if any(lemmas) else None,
        originals=Originals(conllu=blocks) if format_name == "conllu" else Originals(tok=blocks),
        place=source.at(blocks[0].line),
    )


def start_label(blocks: Sequence[ConlluSentence]) -> re.Pattern[str]:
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
