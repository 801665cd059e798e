"""Subtitles in WebVTT (.vtt) and SubRip (.srt). Their cues are joined into running text."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ...data.document import Document
from ...data.languages import UNSPACED
from ...data.stops import ends_with_stop
from ...errors import EduError
from ..source import Source
from .blocks import NEW_SENTENCE, PLAIN, FileBlock, Run
from .builder import build_document
from .notation import subscript, superscript

# After a sentence, a silence of this many seconds opens a paragraph.
LONG_PAUSE = 4.0
_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?!\S)")
_LOOKS_LIKE_TIMING = re.compile(r"\d[\d:.,\s]{0,30}-+>|\S{0,20}\d:\d\d\S{0,20}\s*-->")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_SETTINGS = re.compile(r"(?:\s+[A-Za-z]\w*:\S+)*\s*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s(?!(?<=\w<v\s)[a-z])([^<>]*)>")
# Only what has a tag's form is a tag, so "a<b and b>c" is text.
_TAG = re.compile(
    r"</?(?:[bciupsv]|font|lang|ruby|rt|span|em|strong|strike|del|su[bp])(?:\.[\w.-]*)?"
    r"(?:\s+[\w-]+\s*=[^<>]*|\s*)>|<lang\s[\w-]+>|<\d[\d:]*:\d\d[.,]\d+>|\{\\[a-z\d][^{}]*\}",
    re.IGNORECASE,
)
_NOTATION = re.compile(r"<(s|strike|del|su[bp]|rt)>((?:[^<]|</?[biu]>)*)(?=(?:</\1>)?(.?))", re.I)
_LINE_BREAK = re.compile(r"<[bB][rR]\s*/?>|(?<!:)\\N")
_ENTITY = re.compile(r"&#?\w+;")
_HIDDEN_CLASS = re.compile(
    r"::cue\(c?\.([\w-]+)\)\s*\{[^{}]*?(?:visibility:\s*hidden|display:\s*none|opacity:\s*0\s*[;}])"
)
_CLASS_SPAN = re.compile(r"<c\.([\w.-]+)>(?:[^<]|<(?!/?c\b))*</c>")
# Captions show a new speaker by a dash, by >>, or by a name and a colon.
_TURN_MARK = re.compile(r"(?:>>+|[-–—](?!-|[.,$€£]?\d))\s*")
_NAME = re.compile(r"\[?([^\W\d_][\w.'’-]{0,30}(?: [\w.'’()-]{1,30}){0,3})\]?:(?:\s+|$)")
_CAPITALISED = re.compile(r"[A-Z][a-z]+\b")
_ALSO_IN_NAMES = frozenset("bill first may more one second third will".split())
# A song's line or a sound in brackets ends as a sentence does.
_SOUND_ENDS = ("♪", "]", ")")
_UNSPACED = re.compile(f"[{UNSPACED}\u3040-\u30ff\uff00-\uffef]{{2}}")


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[str] = field(default_factory=list)


def read(source: Source) -> Iterator[Document]:
    """Read subtitles as one document, in which each speaker's turn is a paragraph."""
    cues = _cues(source)
    if not cues and source.head_text() and not _is_webvtt(source):
        raise EduError(
            f"{source.place} has no subtitles: no line gives times such as 00:00:01,000 --> "
            "00:00:04,000. For plain text, pass --from txt."
        )
    yield build_document(source.name, _turns(cues))


def _turns(cues: list[_Cue]) -> list[FileBlock]:
    """Join the cues into a paragraph for each turn, led by the speaker's name if it is known."""
    from spacy.lang.en.stop_words import STOP_WORDS

    blocks: list[FileBlock] = []
    speaker, last_words, last_end = "", "", 0.0
    spoken = list(_spoken_lines(cues))
    labels = Counter(
        found[1] for _, _, line in spoken if (found := _NAME.match(line.lstrip(">-–— ")))
    )
    is_transcript = len(labels) > 1 and 2 * labels.total() > len(cues)
    common_words = STOP_WORDS - _ALSO_IN_NAMES
    for cue, voice, line in spoken:
        has_ended = not last_words or ends_with_stop(last_words) or last_words.endswith(_SOUND_ENDS)
        mark = _TURN_MARK.match(line)
        line = line[mark.end() :] if mark else line
        if not voice and (label := _NAME.match(line)) and _is_name(label[1], has_ended, labels):
            voice, line = label[1], line[label.end() :]
            if has_ended and not is_transcript:  # it may be no name, so it stays in the text
                speaker = ""
        is_new_voice = bool(voice) and voice != speaker
        is_pause = has_ended and cue.start - last_end >= LONG_PAUSE
        if not blocks or is_new_voice or (mark and not voice) or is_pause:
            blocks.append(
                FileBlock(runs=[Run(f"{voice}: ", start_time=cue.start)] if voice else [])
            )
            speaker = voice
        elif not _UNSPACED.fullmatch(last_words[-1:] + line[:1]):
            line = f" {line}"
        # Some captions have no stops, and show a new sentence only by a capital.
        opening = _CAPITALISED.match(line.lstrip())
        is_new = opening and opening[0].lower() in common_words and last_words[-1:].isalnum()
        blocks[-1].runs.append(Run(line, NEW_SENTENCE if is_new else PLAIN, start_time=cue.start))
        last_words, last_end = line.strip(), cue.end
    return blocks


def _is_webvtt(source: Source) -> bool:
    return source.head_text().startswith("WEBVTT")


def _cues(source: Source) -> list[_Cue]:
    """Give the cues. A cue's number or name, comments and style sheets are left out."""
    text = source.text().replace("\ufeff", "").replace("\x1a", "")
    lines, is_webvtt = re.split(r"\r{0,2}\n|\r", _without_hidden(text)), _is_webvtt(source)
    filled = [(number, line) for number, raw in enumerate(lines, 1) if (line := raw.strip())]
    cues: list[_Cue] = []
    is_in_cue = is_numbered = is_timing_due = False
    last_number = -1
    for (number, line), (next_number, following) in pairwise([*filled, (0, "")]):
        # A line of spaces parts two cues, unless it is a cue's first line.
        is_padding = is_in_cue and not cues[-1].lines and lines[number - 2]
        opens_block, last_number = number > last_number + 1 and not is_padding, number
        is_timing_due, timing = is_timing_due or opens_block, _TIMING.match(line)
        rest = line[timing.end() :] if timing else ""
        if timing and (timing[4] or (is_timing_due and _SETTINGS.fullmatch(rest))):
            cues.append(_Cue(_seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])))
            cues[-1].lines += [] if _SETTINGS.fullmatch(rest) else [rest.strip()]
            is_in_cue, is_timing_due = True, False
            continue
        if is_timing_due and _LOOKS_LIKE_TIMING.match(line) and ":" in line:
            raise source.fault(
                number, f"{line[:60]!r} gives no times. Write 00:00:01,000 --> 00:00:04,000."
            )
        is_name = is_webvtt and opens_block and next_number == number + 1
        is_number = line.isdigit() and (opens_block or is_numbered or not cues)
        is_comment = is_webvtt and opens_block and bool(_NO_CUE.match(line))
        if (is_name or is_number) and _TIMING.match(following):
            is_numbered, is_timing_due = is_number, True
            continue
        is_in_cue, is_timing_due = is_in_cue and not is_comment, opens_block and not is_comment
        if is_in_cue:
            cues[-1].lines.append(line)
    return cues


def _without_hidden(text: str) -> str:
    """Remove the text of each class that the file's style sheet hides, but not its line ends."""
    hidden = set(_HIDDEN_CLASS.findall(text))

    def shown(span: re.Match[str]) -> str:
        is_shown = hidden.isdisjoint(span[1].split("."))
        return span[0] if is_shown else re.sub(r"[^\r\n]+", "<c>", span[0])

    return _CLASS_SPAN.sub(shown, text) if hidden else text


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return float(f"{3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)}.{fraction or 0}")


def _spoken_lines(cues: list[_Cue]) -> Iterator[tuple[_Cue, str, str]]:
    """Yield each line's cue, the speaker that a <v> tag names for it, and its words."""
    shown: list[tuple[str, str]] = []
    shown_until = -1.0
    for cue in cues:
        lines, voice = [], ""
        for line in cue.lines:
            parts = _VOICE.split(line)
            for name, tagged in zip([None, *parts[1::2]], parts[::2], strict=True):
                voice = voice if name is None else " ".join(html.unescape(name).split())
                if words := _words(tagged):
                    lines.append((voice, words))
        yield from ((cue, *line) for line in lines[_rolled_up(shown, lines, cue, shown_until) :])
        shown, shown_until = lines, cue.end


def _words(line: str) -> str:
    """Give what a line shows, without its tags."""
    if "<" in line or "\\" in line:
        line = _TAG.sub("", _NOTATION.sub(_spelt_out, _LINE_BREAK.sub(" ", line)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), line).strip()


def _spelt_out(tagged: re.Match[str]) -> str:
    tag, text = tagged[1].lower(), _TAG.sub("", tagged[2])
    if tag in ("sub", "sup"):
        return (subscript if tag == "sub" else superscript)(text, tagged[3]).text
    return text.strip() and (f"({text})" if tag == "rt" else f"~~{text}~~")


def _rolled_up(
    shown: list[tuple[str, str]], lines: list[tuple[str, str]], cue: _Cue, shown_until: float
) -> int:
    """Count a cue's first lines that only stay on the screen, as they do in rolling captions."""
    if cue.start > shown_until + 0.05:
        return 0
    counts = range(min(len(shown), len(lines), 4), 0, -1)
    count = next((count for count in counts if shown[-count:] == lines[:count]), 0)
    # Someone may say the same thing twice, but not in a few milliseconds.
    return 0 if count == len(lines) and cue.end - cue.start > 0.1 else count


def _is_name(label: str, has_ended: bool, labels: Counter[str]) -> bool:
    """Tell a speaker's name before a colon from the start of a sentence, such as "Remember:"."""
    words = label.split()
    is_capitalised = words[0][0].isupper() and not words[-1][0].islower()
    return is_capitalised and (
        label.isupper() or labels[label] > 1 or (has_ended and len(labels) > 1)
    )
