"""What stands on a page, and where. Places are in points from its centre, and y grows downwards."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
# Places that are this near count as one: programs draw a line in pieces, or twice over.
NEAR = 3.0


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Rule(NamedTuple):
    """A straight line. One across the page has a y for its `place`, and one down it an x."""

    place: float
    start: float
    end: float


class Font(NamedTuple):
    """How a stretch of text is set. `angle` is in degrees, anticlockwise from left-to-right."""

    size: float
    is_bold: bool = False
    is_monospaced: bool = False
    angle: float = 0.0


class Word(NamedTuple):
    """Letters in one font, with no space among them. A word may come in several such parts.

    Its places are those on the page when that is turned so that the word is level.
    `command` is the number of the file's command that draws the word.
    """

    text: str
    left: float
    right: float
    baseline: float
    font: Font
    follows_space: bool
    command: int = 0
    is_struck: bool = False

    def middle(self) -> tuple[float, float]:
        """Give the word's middle on the page as it lies."""
        font = self.font
        x, y = (self.left + self.right) / 2, self.baseline - 0.3 * font.size
        return turned(x, y, -font.angle) if font.angle else (x, y)


class Page(NamedTuple):
    """A page's words, in the order in which the file draws them. Pages count from 1.

    strokes: the thin boxes of its straight lines.
    is_picture: whether it is a scan, or as good as one.
    has_unknown_letters: whether a font does not say which letters its shapes stand for.
    """

    number: int
    words: list[Word]
    strokes: list[Box]
    width: float
    height: float
    is_picture: bool
    has_unknown_letters: bool


def turned(x: float, y: float, degrees: float) -> tuple[float, float]:
    """Give a point as one sees it who turns the page clockwise by so many degrees."""
    if not degrees:
        return x, y
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos


def box_around(points: Iterable[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def turned_box(box: Box, degrees: float) -> Box:
    return box_around([turned(*box[:2], degrees), turned(*box[2:], degrees)]) if degrees else box
