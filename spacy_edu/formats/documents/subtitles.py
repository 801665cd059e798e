"""Subtitles in WebVTT (.vtt) and SubRip (.srt). Their cues are joined into running text."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...data.document import Document
from ...data.languages import UNSPACED
from ...errors import EduError
from ..source import Source
from .blocks import NEW_SENTENCE, PLAIN, FileBlock, Run
from .builder import build_document

# After a sentence, a silence of this many seconds opens a paragraph.
LONG_PAUSE = 4.0
_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?!\S)")
_LOOKS_LIKE_TIMING = re.compile(r"\d[\d:.,\s]{0,30}-+>|\S{0,20}\d:\d\d\S{0,20}\s*-->")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_TAG = re.compile(
    r"<rt>[^<]*|</?(?:[bciuvs]|font|lang|ruby|rt|br)(?:[.\s/][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
# Captions show a new speaker by a dash, by >>, or by a name and a colon.
_TURN_MARK = re.compile(r"(?:>>+|[-–—](?![-\d]))\s*")
_NAME = re.compile(r"\[?([^\W\d_][\w.'’-]{0,30}(?: [\w.'’()-]{1,30}){0,3})\]?:(?:\s+|$)")
_CAPITALISED = re.compile(r"[A-Z][a-z]+\b")
_ALSO_IN_NAMES = frozenset("bill first may more one second third will".split())
_SENTENCE_END = re.compile(r"""[.!?…。！？♪\])]["'”’]?$""")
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
    labels = Counter(found[1] for _, _, line in spoken if (found := _NAME.match(line)))
    common_words = STOP_WORDS - _ALSO_IN_NAMES
    for cue, voice, line in spoken:
        has_ended = not last_words or bool(_SENTENCE_END.search(last_words))
        mark = _TURN_MARK.match(line)
        line = line[mark.end() :] if mark else line
        if not voice and (label := _NAME.match(line)) and _is_name(label[1], has_ended, labels):
            voice, line = label[1], line[label.end() :]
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
    lines = [(number, line.strip()) for number, line in source.numbered_lines()]
    cues: list[_Cue] = []
    is_in_cue, follows_blank, is_webvtt = False, True, _is_webvtt(source)
    for (number, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=False):
        if timing := _TIMING.match(line):
            cues.append(_Cue(_seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])))
            is_in_cue = True
        elif _LOOKS_LIKE_TIMING.match(line) and ":" in line:
            raise source.fault(
                number, f"{line[:60]!r} gives no times. Write 00:00:01,000 --> 00:00:04,000."
            )
        elif follows_blank and _NO_CUE.match(line) and is_webvtt:
            is_in_cue = False
        elif line and is_in_cue:
            is_name = _TIMING.match(following) and (follows_blank or line.isdigit())
            if not is_name:
                cues[-1].lines.append(line)
        follows_blank = not line
    return cues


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
                voice = voice if name is None else html.unescape(name).strip()
                untagged = _TAG.sub(lambda tag: " " * ("br" in tag[0][:3].lower()), tagged)
                if words := html.unescape(untagged.replace("\\N", " ")).strip():
                    lines.append((voice, words))
        yield from ((cue, *line) for line in lines[_rolled_up(shown, lines, cue, shown_until) :])
        shown, shown_until = lines, cue.end


def _rolled_up(
    shown: list[tuple[str, str]], lines: list[tuple[str, str]], cue: _Cue, shown_until: float
) -> int:
    """Count a cue's first lines that only stay on the screen, as they do in rolling captions."""
    if cue.start > shown_until + 0.05:
        return 0
    # Someone may say the same thing twice, but not in a few milliseconds.
    if len(lines) == len(shown) == 1 and cue.end - cue.start > 0.1:
        return 0
    counts = range(min(len(shown), len(lines), 4), 0, -1)
    return next((count for count in counts if shown[-count:] == lines[:count]), 0)


def _is_name(label: str, has_ended: bool, labels: Counter[str]) -> bool:
    """Tell a speaker's name before a colon from the start of a sentence, such as "Remember:"."""
    words = label.split()
    is_capitalised = words[0][0].isupper() and not words[-1][0].islower()
    return is_capitalised and (
        label.isupper() or labels[label] > 1 or (has_ended and len(labels) > 1)
    )
