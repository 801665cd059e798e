"""What an element's style does to its text: whether a person sees it, and how it looks."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from ..blocks import INLINE_CODE, LOWERED, NOTE_MARK, PLAIN, RAISED
from ..symbols import SYMBOL_FONTS
from .style_sheets import UNKNOWN, Style

_WHITE, _TRANSPARENT = "#ffffff", "transparent"
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)(?:[a-z]+|%)?(?![\w.])")
_AT_MOST_A_PIXEL = re.compile(rf"{_ZERO.pattern}|1px")
_FAR_OUTSIDE = re.compile(r"-(?:(?:999|\d{4,})px|\d{3,}r?em)")
_CLIPPED_AWAY = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)")
_RELATIVE_SIZE = re.compile(r"inherit|smaller|larger|[\d.]+(?:em|%)$")
_COLOUR = re.compile(r"#[0-9a-f]{6}|[a-z]+")
_RGB = re.compile(r"rgba?\( ?(\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})(?:[, /]+1)? ?\)")
_NO_ALPHA = re.compile(r"#\w{3}0|#\w{6}00|(?:rgb|hsl)a?\((?:[\d.%]+[, /]+){3}0(?:\.0+)?%?\)")
_MAY_PAINT = ("background-image", "position", "text-shadow", "-webkit-text-stroke")
_SCRIPTS = {"super": RAISED, "sub": LOWERED}


class Look(NamedTuple):
    """How the text inside an element looks. An element inherits this from its parent."""

    style: str = PLAIN
    is_struck: bool = False
    is_bold: bool = False
    keeps_lines: bool = False
    is_invisible: bool = False
    has_no_size: bool = False
    symbol_font: str = ""
    colour: str = UNKNOWN
    background: str = UNKNOWN

    @property
    def is_seen(self) -> bool:
        if self.is_invisible or self.has_no_size:
            return False
        return self.background == UNKNOWN or self.colour not in (self.background, _TRANSPARENT)


_OWN_LOOK = {"colour": UNKNOWN, "background": UNKNOWN, "has_no_size": False}
# What browsers do to a tag's text, whatever the page's style says.
TAG_LOOKS: dict[str, dict[str, Any]] = {
    **{tag: {"style": INLINE_CODE} for tag in ("code", "kbd", "samp", "tt")},
    **{tag: {"is_struck": True} for tag in ("s", "strike")},
    **{tag: {"is_bold": True} for tag in ("b", "strong", "th", "thead")},
    **dict.fromkeys(("button", "input", "select", "svg", "mark"), _OWN_LOOK),
    "textarea": {**_OWN_LOOK, "keeps_lines": True},
    "a": {"colour": UNKNOWN},
    "rt": {"style": NOTE_MARK},
    "sup": {"style": RAISED},
    "sub": {"style": LOWERED},
}


def page_look(is_self_contained: bool) -> Look:
    """Give the look at a page's root. Its background is known if nothing else can paint it."""
    return Look(background=_WHITE if is_self_contained else UNKNOWN)


@lru_cache(maxsize=1024)
def look_inside(outer: Look, tag: str, style: Style) -> Look:
    """Give the look of an element's text."""
    changes = dict(TAG_LOOKS.get(tag, ()))
    if script := _SCRIPTS.get(style.get("vertical-align", "")):
        changes["style"] = script
    if "line-through" in style.get("text-decoration", ""):
        changes["is_struck"] = True
    if weight := style.get("font-weight"):
        changes["is_bold"] = weight.startswith(("bold", "6", "7", "8", "9"))
    if (fonts := style.get("font-family", "inherit")) != "inherit":
        font = fonts.partition(",")[0].strip("\"' ")
        changes["symbol_font"] = font if font in SYMBOL_FONTS else ""
    if spacing := style.get("white-space"):
        changes["keeps_lines"] = spacing.startswith(("pre", "break"))
    if (visibility := style.get("visibility", "inherit")) != "inherit":
        changes["is_invisible"] = visibility in ("hidden", "collapse")
    size = style.get("font-size") or "inherit"
    if (is_zero := bool(_ZERO.match(size))) or not _RELATIVE_SIZE.match(size):
        changes["has_no_size"] = is_zero
    if (colour := style.get("color", "inherit")) != "inherit":
        changes["colour"] = _colour(colour)
    background = _colour(style.get("background") or "none")
    if background not in ("none", _TRANSPARENT):
        changes["background"] = background
    # A picture can lie behind the text, and an element that is moved can lie over anything.
    if not style.keys().isdisjoint(_MAY_PAINT):
        changes["background"] = UNKNOWN
    return outer._replace(**changes) if changes else outer


@lru_cache(maxsize=1024)
def is_hidden(style: Style, has_scripts: bool) -> bool:
    """Tell whether a style hides an element with all that it holds."""
    if style.get("display") == "none" or style.get("content-visibility") == "hidden":
        return True
    if "transition" in style or "animation" in style:  # it fades in, or unfolds
        return False
    is_faded = _ZERO.match(style.get("opacity", "1")) or style.get("transform") == "scale(0)"
    return not has_scripts and bool(is_faded)


@lru_cache(maxsize=1024)
def is_out_of_view(style: Style) -> bool:
    """Tell whether an element is cut to nothing or put off the page, as for screen readers."""
    if "position" in style or "text-indent" in style or "clip-path" in style:
        is_moved = style.get("position", "static") != "static"
        offsets = ("text-indent", "left", "top", "right") if is_moved else ("text-indent",)
        if any(_FAR_OUTSIDE.match(style.get(name, "")) for name in offsets):
            return True
        if _CLIPPED_AWAY.match(style.get("clip-path") or style.get("clip", "")):
            return True
    return (
        style.get("overflow") == "hidden"
        and style.keys().isdisjoint(("transition", "padding-top", "padding-bottom"))
        and any(
            _AT_MOST_A_PIXEL.match(style.get(name, ""))
            for name in ("height", "max-height", "width", "max-width")
        )
    )


def _colour(written: str) -> str:
    """Give a colour in one spelling, or UNKNOWN for anything but a plain colour."""
    written = written.strip().lower()
    if _NO_ALPHA.fullmatch(written):
        return _TRANSPARENT
    if found := _RGB.fullmatch(written):
        return "#" + "".join(f"{int(part):02x}" for part in found.groups())
    if re.fullmatch("#[0-9a-f]{3}", written):
        return "#" + "".join(digit * 2 for digit in written[1:])
    if written in ("inherit", "initial", "unset", "revert", "currentcolor"):
        return UNKNOWN
    written = {"white": _WHITE, "black": "#000000"}.get(written, written)
    return written if _COLOUR.fullmatch(written) else UNKNOWN
