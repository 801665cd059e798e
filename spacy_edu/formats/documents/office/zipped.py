"""Rewrites PowerPoint, Excel and OpenDocument files, so that anydoc reads what they show.

anydoc reads hidden slides, shapes and text, runs comments into sentences, and takes 10³ for 103
and μ for m.
"""

import io
import re
import zipfile
from copy import deepcopy
from typing import Any

from ....errors import warn
from ..archive import Archive
from ..blocks import LOWERED, RAISED
from ..numerals import formatted_number, whole_number
from ..symbols import shown_in
from .marks import marked

_MEDIA = re.compile(r"(?:^|/)(?:media|pictures|embeddings|fonts|thumbnails|objectreplacements)/")
# The parts whose text anydoc passes over, by their path and by a tag in them.
_UNREAD_PARTS = (
    (r"xl/(?:drawings|charts)/[^/]+\.xml", b":t>"),
    (r".+/content\.xml", b"<office:chart"),
)
_ON = ("1", "true")
_SCRIPTS = {"superscript": RAISED, "subscript": LOWERED, "super": RAISED, "sub": LOWERED}
# Excel's built-in formats for percentages and dates, by their ids.
_NUMBER_FORMATS = dict.fromkeys(("9", "10"), "%") | dict.fromkeys("14 15 16 17 22".split(), "d")
_HIDING = {("display", "none"), ("display", "false"), ("visibility", "hidden")}
_HIDING |= {("visibility", "collapse"), ("visibility", "filter"), ("class", "page-number")}
_NOT_SHOWN = ("annotation", "hidden-text", "script")
_CELLS = ("table-cell", "covered-table-cell")
_WIDEST_SHEET = 16384
Settings = dict[str, str]


def marked_zip(archive: Archive) -> bytes:
    """Give the file without its pictures and its hidden text, and with marks."""
    from lxml import etree

    changed: dict[str, Any] = {}
    main = dict(archive.links("").values()).get("officeDocument", "")
    # An encrypted OpenDocument file is left for anydoc to name.
    if "content.xml" in archive.parts and not archive.holds("meta-inf/manifest.xml", b"encryption"):
        changed = {"content.xml": _open_document(archive)}
    elif main.endswith("presentation.xml"):
        changed = _slides(archive, main)
    elif main.endswith("workbook.xml"):
        changed = _workbook(archive, main)
    if any(
        re.fullmatch(path_pattern, path) and archive.holds(path, content)
        for path_pattern, content in _UNREAD_PARTS
        for path in archive.parts
    ):
        warn(f"{archive.place}: the text in its charts or in a sheet's text boxes is not read.")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for path, part in archive.parts.items():
            if path in changed:
                copy.writestr(part.filename, etree.tostring(changed[path], encoding="utf-8"))
            elif not _MEDIA.search(path):
                copy.writestr(part.filename, archive.read(path))
    return file.getvalue()


def _slides(archive: Archive, main: str) -> dict[str, Any]:
    """Give the changed parts of a PowerPoint file. A slide's number becomes its text's page."""
    changed, links = {main: archive.xml(main)}, archive.links(main)
    for page, entry in enumerate(changed[main].findall("{*}sldIdLst/*"), start=1):
        _, path = links.get(_settings(entry).get("id", ""), ("", "a slide"))
        slide = archive.xml(path)
        if slide.get("show", "1") not in _ON:
            entry.getparent().remove(entry)
            continue
        for name in slide.findall(".//{*}cNvPr[@hidden]"):
            if name.get("hidden") in _ON:
                name.getparent().getparent().clear()
        others = (p for kind, p in archive.links(path).values() if kind == "notesSlide")
        for each, part in {path: slide, **{p: archive.xml(p) for p in others}}.items():
            changed[each] = part
            for text in part.iterfind(".//{*}r/{*}t"):
                if text.text and "/math}" not in text.tag:
                    text.text = _slide_text(text, page)
    return changed


def _slide_text(text: Any, page: int) -> str:
    run = text.getparent()
    script = _script(_settings(run.find("{*}rPr")).get("baseline", ""))
    # The font "sym" is only for characters in Unicode's private area.
    is_private = "\uf000" <= text.text[0] <= "\uf0ff" and run.find("{*}rPr/{*}sym") is not None
    font = _settings(run.find("{*}rPr/{*}sym" if is_private else "{*}rPr/{*}latin"))
    return marked(shown_in(font.get("typeface", ""), text.text), script, page=page)


def _workbook(archive: Archive, main: str) -> dict[str, Any]:
    """Give the changed parts of an Excel file. anydoc leaves out what is hidden there."""
    links = archive.links(main).values()
    changed = {path: archive.xml(path) for kind, path in links if kind == "sharedStrings"}
    strings = [string for part in changed.values() for string in part]
    fonts: dict[str, tuple[Any, str]] = {}  # the cell styles that matter, with their number format
    for styles in (archive.xml(path) for kind, path in links if kind == "styles"):
        codes = {f.get("numFmtId"): f.get("formatCode") for f in styles.iterfind("{*}numFmts/*")}
        by_id = {str(at): font for at, font in enumerate(styles.iterfind("{*}fonts/*"))}
        for at, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            if _cell_text("m", font := by_id.get(style.get("fontId"))) != "m":
                code = codes.get(style.get("numFmtId"), _NUMBER_FORMATS.get(style.get("numFmtId")))
                fonts[str(at)] = font, code or ""
    for path in (path for kind, path in links if kind == "worksheet"):
        if fonts or archive.holds(path, b"rPr"):
            changed[path] = archive.xml(path)
    for part in changed.values():
        for run in part.iterfind(".//{*}r[{*}rPr]"):
            for text in run.iterfind("{*}t"):
                text.text = _cell_text(text.text or "", run.find("{*}rPr"))
    for cell in [c for part in changed.values() for c in part.iter("{*}c") if c.get("s") in fonts]:
        (font, code), value = fonts[cell.get("s")], cell.findtext("{*}v") or ""
        string = cell.find("{*}is")
        if cell.get("t") == "s" and 0 <= whole_number(value, -1) < len(strings):
            string = strings[int(value)]
        if string is not None:
            value = _cell_text(string.findtext("{*}t") or "", font) + "".join(
                _cell_text(run.findtext("{*}t") or "", None if len(run) > 1 else font)
                for run in string.iterfind("{*}r")
            )
        else:
            is_number = cell.get("t", "n") == "n"
            value = _cell_text(formatted_number(value, code) if is_number else value, font)
        cell.set("t", "str")
        cell[:] = [cell.makeelement(f"{cell.tag[:-1]}v")]
        cell[0].text = value
    return changed


def _cell_text(text: str, font: Any) -> str:
    look = {_name(each.tag): each.get("val", "1") for each in (() if font is None else font)}
    shown = shown_in(look.get("rFont") or look.get("name", ""), text)
    return marked(shown, _SCRIPTS.get(look.get("vertAlign", ""), ""), look.get("strike") in _ON)


def _open_document(archive: Archive) -> Any:
    """Give the changed content of an OpenDocument file."""
    content = archive.xml("content.xml")
    parts = [*([archive.xml("styles.xml")] if "styles.xml" in archive.parts else []), content]
    fonts = {
        face.get("name"): face.get("font-family", "").strip("'\"")
        for face in (_settings(each) for part in parts for each in part.iter("{*}font-face"))
    }
    own = {_settings(s).get("name", "?"): s for part in parts for s in part.iter("{*}style")}
    styles: dict[str, Settings] = {}
    for name, style in own.items():
        chain = [style]
        while (
            len(chain) < 20 and (parent := _settings(chain[-1]).get("parent-style-name", "")) in own
        ):
            chain.append(own[parent])
        styles[name] = {k: v for s in chain[::-1] for part in s for k, v in _settings(part).items()}
        if font := styles[name].get("font-name"):
            styles[name]["font-family"] = fonts.get(font, font)
    for page, slide in enumerate(content.findall("{*}body/{*}presentation/{*}page"), start=1):
        slide.set("slide", str(page))
    for body in content.iterfind("{*}body"):
        _mark(body, {}, styles, [])
    for paragraph in list(content.iter("{*}p", "{*}h")):  # a shape's text follows its paragraph
        shapes = [s for s in paragraph if ":drawing:" in s.tag and s.find(".//{*}p") is not None]
        for shape in reversed(shapes):
            paragraph.addnext(holder := paragraph.makeelement(f"{paragraph.tag[:-1]}p"))
            holder.append(deepcopy(shape))
            holder[0].tail = None
            shape.clear(keep_tail=True)
    return content


def _mark(
    element: Any, outer: Settings, styles: dict[str, Settings], columns: list[Settings]
) -> None:
    """Mark or remove the text in an OpenDocument element, which inherits the `outer` settings."""
    tag, own = _name(element.tag), _settings(element)
    look = outer | styles.get(own.get("style-name", ""), {}) | own
    if tag == "table-column":
        repeats = min(whole_number(own.get("number-columns-repeated"), 1), _WIDEST_SHEET)
        shared = styles.get(own.get("default-cell-style-name", ""), {})
        is_hidden = not _HIDING.isdisjoint(own.items())
        columns += [{"display": "none"} if is_hidden else shared] * repeats
        del columns[_WIDEST_SHEET:]
        return
    # A hidden row keeps its cells, over which others may span.
    if tag in _NOT_SHOWN or (tag != "table-row" and not _HIDING.isdisjoint(look.items())):
        spans = {k: v for k, v in element.items() if k.endswith(("repeated", "spanned"))}
        element.clear(keep_tail=True)
        element.attrib.update(spans)
        element.tag = element.tag if tag in _CELLS else "hidden"
        return
    # Only what holds for the text inside is passed on.
    inner = {k: v for k, v in look.items() if k.startswith(("text-", "font-", "slide", "visib"))}
    columns, column = [] if tag == "table" else columns, 0
    if tag != "note-citation":
        element.text = _open_text(element.text, inner)
    for child in element:
        if tag == "table-row" and column < len(columns):
            _mark(child, inner | columns[column], styles, [])
            column += max(whole_number(_settings(child).get("number-columns-repeated"), 1), 1)
        else:
            _mark(child, {} if tag == "note" else inner, styles, columns)
        child.tail = _open_text(child.tail, inner)


def _open_text(text: str | None, look: Settings) -> str | None:
    return text and marked(
        shown_in(look.get("font-family", "").strip("'\""), text),
        _script(look.get("text-position", "")),
        look.get("text-line-through-style", "none") != "none",
        whole_number(look.get("slide"), 0),
    )


def _script(position: str) -> str:
    """Give RAISED, LOWERED or "" for a position such as "super 58%", "-33% 58%" or "30000"."""
    shift = re.split(r"[\s%.]", position)[0]
    height = whole_number(shift, 0)
    return _SCRIPTS.get(shift) or (RAISED if height > 0 else LOWERED if height < 0 else "")


def _settings(element: Any) -> Settings:
    """Give an element's attributes without their namespaces. The element may be None."""
    # Where two have one name, as id and r:id do, the one with a namespace counts.
    return {} if element is None else {_name(key): value for key, value in sorted(element.items())}


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]
