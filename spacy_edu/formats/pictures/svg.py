"""Draws a discourse tree in SVG as papers do, after Mann and Thompson (1988).

Each EDU has a column. A span is a horizontal line over its EDUs' columns. Its nucleus hangs upright
under it, and an arc runs to the nucleus from each satellite. Several nuclei hang from a fan.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import accumulate, islice

from ...data.discourse import SATELLITE, DiscourseTree
from ...data.document import Document
from ...data.languages import ANY_LANGUAGE
from ...errors import EduError
from ..corpora.rst_trees import forest_of
from ..sink import Sink
from .arcs import DOUBTFUL_NODE_BELOW, is_doubtful
from .wrapping import is_right_to_left, widest_word, width_of, wrapped

MOST_UNITS = 60
_MOST_LINES, _MOST_LABEL_LINES = 40, 5  # a longer text ends in an ellipsis
_LONGEST_TEXT = 3000  # characters, which is more than those lines can hold
# All sizes are in pixels.
_TEXT_SIZE, _LINE_HEIGHT, _LABEL_SIZE, _LABEL_HEIGHT = 13, 17, 11, 13
_NARROWEST_COLUMN, _WIDEST_COLUMN, _COLUMN_GAP, _MARGIN = 88, 200, 14, 12
_NUMBER_HEIGHT, _ARC_HEIGHT, _WIDEST_BEND = 19, 22, 56
_INK, _GREY, _RED, _BLUE, _AMBER = "#1c2430", "#505a68", "#a13a1e", "#245a9c", "#fdeecb"
_DOTTED = ' stroke-dasharray="2 3"'
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write(documents: Iterable[Document], sink: Sink) -> None:
    """Write a document's diagram. An SVG file holds one document."""
    for document in documents:
        count = len(document.require_edus())
        if count > MOST_UNITS:
            raise EduError(
                f"{document.place or document.name or 'The text'} has {count:,} units, and a "
                f"diagram can show {MOST_UNITS}. Draw a passage of it, or use --to html, which "
                "folds a long tree."
            )
        sink.line("\n".join(_Diagram(document).elements()))


class _Diagram:
    """Places a document's nodes, and draws them.

    For each node, `_xs` has the point where lines meet it, and `_ys` the height of its line.
    """

    def __init__(self, document: Document) -> None:
        texts = [document.one_line(edu)[:_LONGEST_TEXT] for edu in document.require_edus()]
        self._document = document
        self._tree = tree = forest_of(document) if texts else DiscourseTree(())
        self._is_mirrored = is_right_to_left(" ".join(texts))
        widths = [_column_width(text) for text in texts]
        self._lines = [
            _lines(text, width, _TEXT_SIZE, _MOST_LINES)
            for text, width in zip(texts, widths, strict=True)
        ]
        self._edges = list(accumulate((width + _COLUMN_GAP for width in widths), initial=_MARGIN))
        self._width = math.ceil(self._edges[-1] + _MARGIN)
        self._xs = [sum(self._ends(index)) / 2 for index in range(len(tree.nodes))]
        for index in reversed(range(len(tree.nodes))):
            if nuclei := tree.nuclei(index):
                self._xs[index] = (self._xs[nuclei[0]] + self._xs[nuclei[-1]]) / 2
        self._ys = [float(_MARGIN)] * len(tree.nodes)
        for index, children in enumerate(tree.children):
            y = self._ys[index] + _NUMBER_HEIGHT + self._headroom(index)
            for child in children:
                self._ys[child] = y

    def elements(self) -> Iterator[str]:
        """Give the file's lines."""
        tree, language = self._tree, self._document.language
        bottoms = (
            y + _NUMBER_HEIGHT + _LINE_HEIGHT * len(self._lines[node.start])
            for node, y, children in zip(tree.nodes, self._ys, tree.children, strict=True)
            if not children
        )
        labelled = (i for i, node in enumerate(tree.nodes) if self._has_label(i))
        has_doubt = any(is_doubtful(tree.score(index)) for index in labelled)
        height = math.ceil(max(bottoms, default=0) + _MARGIN + has_doubt * 2 * _LABEL_HEIGHT)
        lang = "" if language in (None, ANY_LANGUAGE) else f' xml:lang="{_xml(str(language))}"'
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self._width}" height="{height}" '
            f'viewBox="0 0 {self._width} {height}" font-family="Helvetica, Arial, sans-serif" '
            f'text-anchor="middle"{lang}>'
        )
        yield f"<title>{_xml(self._document.name or 'Discourse tree')}</title>"
        yield '<rect width="100%" height="100%" fill="#fff"/>'
        for index in range(len(tree.nodes)):
            yield from self._span(index)
            yield from self._fan(index) if len(tree.nuclei(index)) > 1 else self._arcs(index)
        if has_doubt:
            key = f"dotted: probability below {DOUBTFUL_NODE_BELOW}"
            x = _MARGIN + width_of(key, _LABEL_SIZE) / 2
            yield _text([key], x, height - _MARGIN - _LABEL_HEIGHT, _LABEL_SIZE, _GREY)
        yield "</svg>"

    def _has_label(self, index: int) -> bool:
        parent = self._tree.parents[index]
        return parent is not None and self._tree.nuclei(parent) != [index]

    def _ends(self, index: int) -> tuple[float, float]:
        """Give the two ends of a node's line. A right-to-left text starts on the right."""
        start, end = self._tree.nodes[index][:2]
        left, right = self._edges[start] + _COLUMN_GAP / 2, self._edges[end] - _COLUMN_GAP / 2
        return (self._width - right, self._width - left) if self._is_mirrored else (left, right)

    def _span(self, index: int) -> Iterator[str]:
        """Draw a node's line and its unit numbers, and for an EDU its text."""
        start, end = self._tree.nodes[index][:2]
        x, y, (left, right) = self._xs[index], self._ys[index], self._ends(index)
        yield _path(f"M{left:.1f} {y:.1f}H{right:.1f}", _INK, ' class="span" stroke-width="1.5"')
        numbers = f"{start + 1}–{end}" if end - start > 1 else str(end)
        yield _text([numbers], x, y + 2, _LABEL_SIZE, _GREY)
        if not self._tree.children[index]:
            lines = self._lines[start]
            yield _text(lines, x, y + _NUMBER_HEIGHT, _TEXT_SIZE, _INK, ' class="edu"')

    def _label_lines(self, child: int, room: float) -> list[str]:
        relation = " ".join(str(self._tree.nodes[child].relation).split())[:_LONGEST_TEXT]
        return _lines(relation, room - _COLUMN_GAP, _LABEL_SIZE, _MOST_LABEL_LINES)

    def _arc_plans(self, index: int) -> Iterator[tuple[int, float, list[str]]]:
        """Give each satellite of a node, its arc's height and its label's lines.

        An arc passes over the labels of the satellites that are nearer to the nucleus.
        """
        children = self._tree.children[index]
        satellites = [c for c in children if self._tree.nodes[c].nuclearity == SATELLITE]
        nucleus = self._tree.nuclei(index)[0] if satellites else 0
        before, after = (
            [c for c in satellites if c < nucleus],
            [c for c in satellites if c > nucleus],
        )
        for side in (before[::-1], after):
            height = float(_ARC_HEIGHT)
            for satellite in side:
                lines = self._label_lines(satellite, abs(self._xs[satellite] - self._xs[nucleus]))
                yield satellite, height, lines
                height += _LABEL_HEIGHT * len(lines) + 12

    def _fan_labels(self, index: int) -> list[tuple[int, float, list[str]]]:
        """Give each label of a fan: its nucleus, its middle and its lines. Equal labels are one."""
        nuclei, tree = self._tree.nuclei(index), self._tree
        if len({tree.nodes[nucleus].relation for nucleus in nuclei}) > 1:
            column = _NARROWEST_COLUMN + _COLUMN_GAP
            return [(n, self._xs[n], self._label_lines(n, column)) for n in nuclei]
        least_sure = min(nuclei, key=lambda n: 1 if (s := tree.score(n)) is None else s)
        room = abs(self._xs[nuclei[-1]] - self._xs[nuclei[0]])
        return [(least_sure, self._xs[index], self._label_lines(least_sure, 0.85 * room))]

    def _headroom(self, index: int) -> float:
        """Give the height that the arcs or the fan under a node need."""
        if len(self._tree.nuclei(index)) > 1:
            return 26 + _LABEL_HEIGHT * max(len(lines) for *_, lines in self._fan_labels(index))
        plans = self._arc_plans(index)
        return max((top + _LABEL_HEIGHT * len(lines) + 4 for _, top, lines in plans), default=0)

    def _arcs(self, index: int) -> Iterator[str]:
        """Draw the upright line to a node's nucleus, and an arrow from each of its satellites."""
        if not self._tree.children[index]:
            return
        x, y = self._xs[index], self._ys[self._tree.children[index][0]]
        top = self._ys[index] + _NUMBER_HEIGHT
        yield _path(f"M{x:.1f} {top:.1f}V{y:.1f}", _INK, ' class="nucleus"')
        for satellite, height, lines in self._arc_plans(index):
            start = self._xs[satellite]
            side = math.copysign(1, start - x)
            end, bend = x + 7 * side, side * min(_WIDEST_BEND, abs(start - x) / 2 - 4)
            curve = (
                f"M{start:.1f} {y:.1f}q0 {-height:.1f} {-bend:.1f} {-height:.1f}H{end + bend:.1f}"
                f"Q{end + 5 * side:.1f} {y - height:.1f} {end + 2 * side:.1f} {y - 6:.1f}"
            )
            yield _path(curve, _RED, f' class="arc"{self._dashes(satellite)}')
            tip = f"M{end:.1f} {y - 1:.1f}l{-side:.0f} -9l{7 * side:.0f} 3z"
            yield f'<path d="{tip}" fill="{_RED}"/>'
            yield self._label(satellite, lines, (start + end) / 2, y - height - 3, _RED)

    def _fan(self, index: int) -> Iterator[str]:
        """Draw a line from a node to each of its nuclei, and their relation."""
        x, top = self._xs[index], self._ys[index] + _NUMBER_HEIGHT
        for nucleus in self._tree.nuclei(index):
            line = f"M{x:.1f} {top:.1f}L{self._xs[nucleus]:.1f} {self._ys[nucleus]:.1f}"
            yield _path(line, _BLUE, f' class="fan"{self._dashes(nucleus)}')
        for nucleus, middle, lines in self._fan_labels(index):
            yield self._label(nucleus, lines, middle, self._ys[nucleus] - 4, _BLUE)

    def _dashes(self, index: int) -> str:
        return _DOTTED * is_doubtful(self._tree.score(index))

    def _label(self, index: int, lines: Sequence[str], x: float, bottom: float, colour: str) -> str:
        """Draw a relation's name on a patch that hides any line behind it."""
        score, height = self._tree.score(index), _LABEL_HEIGHT * len(lines)
        width = max((width_of(line, _LABEL_SIZE) for line in lines), default=0)
        kind, fill = ("relation doubtful", _AMBER) if is_doubtful(score) else ("relation", "#fff")
        title = "" if score is None else f"<title>probability {score:.2f}</title>"
        return (
            f'<g class="{kind}">{title}<rect x="{x - width / 2:.1f}" y="{bottom - height:.1f}" '
            f'width="{width:.1f}" height="{height + 1}" fill="{fill}"/>'
            f"{_text(lines, x, bottom - height - 1, _LABEL_SIZE, colour)}</g>"
        )


def _column_width(text: str) -> float:
    """Choose a width at which the text is about as high as wide, and no word is broken."""
    square = math.sqrt(width_of(text, _TEXT_SIZE) * _LINE_HEIGHT * 1.5)
    return min(_WIDEST_COLUMN, max(_NARROWEST_COLUMN, square, widest_word(text, _TEXT_SIZE)))


def _lines(text: str, width: float, font_size: int, most: int) -> list[str]:
    lines = list(islice(wrapped(text, width, font_size), most + 1))
    return lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1][:-2]}…"]


def _path(steps: str, colour: str, attributes: str) -> str:
    return f'<path d="{steps}" fill="none" stroke="{colour}"{attributes}/>'


def _text(
    lines: Sequence[str], x: float, top: float, size: int, colour: str, attributes: str = ""
) -> str:
    """Draw centred lines of text. Each is an element, so that no word moves between lines."""
    spacing = _LINE_HEIGHT if size == _TEXT_SIZE else _LABEL_HEIGHT
    direction = ' direction="rtl"' * is_right_to_left("".join(lines))
    elements = "\n".join(
        f'<text x="{x:.1f}" y="{top + size + number * spacing:.1f}">{_xml(line)}</text>'
        for number, line in enumerate(lines)
    )
    return f'<g font-size="{size}" fill="{colour}"{direction}{attributes}>{elements}</g>'


def _xml(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", text))
