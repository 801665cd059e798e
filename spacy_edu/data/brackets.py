"""Reading and writing constituency trees in the Penn Treebank's bracket notation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..errors import EduError
from .spelling import ESCAPED_BRACKETS
from .syntax_tree import SyntaxTree

_PARTS = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|[^\s()]+")
_ESCAPES = re.compile("|".join(ESCAPED_BRACKETS))
_TRACE = "-NONE-"
# The time for each word's features grows with the tree's depth. Real trees stay under 100 levels.
DEEPEST_TREE = 1000


def write_brackets(words: Sequence[str], tree: SyntaxTree) -> str:
    """Write a sentence's tree on one line, as in (S (NP (PRP We)) (VP (VBD left)))."""
    opening: dict[int, list[str]] = defaultdict(list)
    for phrase in tree.phrases:
        opening[phrase.start].append(f"({phrase.label} ")
    closing = Counter(phrase.end - 1 for phrase in tree.phrases)
    return " ".join(
        f"{''.join(opening[i])}({_escaped(tag)} {_escaped(word)}){')' * closing[i]}"
        for i, (word, tag) in enumerate(zip(words, tree.tags, strict=True))
    )


def _escaped(word: str) -> str:
    return "_".join(word.split()).replace("(", "-LRB-").replace(")", "-RRB-")


def read_brackets(text: str, source: str) -> Iterator[tuple[list[str], SyntaxTree]]:
    """Yield the words and the normalised tree of each sentence.

    `source` names the text in error messages. Traces are dropped.
    """
    words: list[str] = []
    tags: list[str] = []
    phrases: list[tuple[int, int, str]] = []
    unclosed: list[int] = []
    tree_start = 0

    def fault(offset: int, cause: str) -> EduError:
        line = text.count("\n", 0, offset) + 1
        return EduError(f"{source}, line {line}: {cause}. Trees look like (S (NP (PRP We)) ...).")

    for part in _PARTS.finditer(text):
        tag, word, label = part.groups()
        if not unclosed:
            tree_start = part.start()
        if word is not None:
            if tag != _TRACE:
                words.append(_ESCAPES.sub(lambda escape: ESCAPED_BRACKETS[escape[0]], word))
                tags.append(tag)
        elif label is not None:
            if len(unclosed) >= DEEPEST_TREE:
                raise fault(part.start(), f"the tree is over {DEEPEST_TREE} levels deep")
            unclosed.append(len(phrases))
            phrases.append((len(words), len(words), label))
        elif part[0] == ")" and unclosed:
            index = unclosed.pop()
            phrases[index] = (phrases[index][0], len(words), phrases[index][2])
        else:
            raise fault(part.start(), f"{part[0][:30]!r} is out of place")
        if not unclosed:
            if words:
                yield words, SyntaxTree.normalised(tags, phrases)
            words, tags, phrases = [], [], []
    if unclosed:
        raise fault(tree_start, "the tree that starts here is never closed")
