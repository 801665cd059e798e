"""The reader of subtitles."""

import pytest
from helpers import units
from unique_words import UniqueWords

import spacy_edu
from spacy_edu import EduError

VTT = """WEBVTT - a talk

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.500 align:left
<v Ann>We stayed at <i>home</i>

NOTE Check this.

00:02.500 --> 00:04.000
<v Ann>because it rained
&amp; hailed.

01:00:04.250 --> 01:00:05.000
<v.loud Bob>Good.
"""


def test_cues_are_joined_and_each_edu_has_its_time(read, fast):
    talk = read("a.vtt", VTT)
    assert talk.text == "Ann: We stayed at home because it rained & hailed.\n\nBob: Good."
    (talk,) = spacy_edu.segment(fast, talk)
    times = {record["text"].split()[0]: record["start_time"] for record in talk.edu_records()}
    assert (times["Ann:"], times["because"], times["Bob:"]) == (1.0, 2.5, 3604.25)


def srt(*cues, seconds=1):
    return "\r\n".join(
        f"{n + 1}\r\n00:00:{n * seconds:02},000 --> 00:00:{n * seconds + 1:02},000\r\n{cue}\r\n"
        for n, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (srt("{\\an8}<font color=red>It is</font>", "42", "or 1 < 2."), "It is 42 or 1 < 2."),
        (srt("- Yes?\n- No,", "not now."), "Yes?\n\nNo, not now."),
        (srt(">> ANN: Yes.", "BOB: No.", "BOB: Never."), "ANN: Yes.\n\nBOB: No. Never."),
        (srt("Go.", "Remember: be quick."), "Go. Remember: be quick."),
        (srt("we went", "we went\nto town", "to town\nby bus"), "we went to town by bus"),
        (srt("No.", "No."), "No. No."),
        (srt("Stay.\nNo.", "No."), "Stay. No. No."),
        (srt("Note: be quick.", "Note: be quiet."), "Note: be quick.\n\nNote: be quiet."),
        (srt("Ann: we went", "Ann: to town."), "Ann: we went to town."),
        (srt("If a<b and b>c,", "or u<v and v>w, <3>"), "If a<b and b>c, or u<v and v>w, <3>"),
        (srt("10:30 -> 11:00 is", "10:30 --> 11:00"), "10:30 -> 11:00 is 10:30 --> 11:00"),
        (srt("It is <s>90</s> 10<sup>3</sup>", "-.5"), "It is ~~90~~ 10³ -.5"),
        (srt("See C:\\New or\\N?a&copy=1"), "See C:\\New or ?a&copy=1"),
        (srt("One", "two.").replace("\r\n", "\r\r\n"), "One two."),
        (srt("Wait.", "We went", "on.", seconds=9), "Wait.\n\nWe went on."),
        (srt("我们", "走了。"), "我们走了。"),
        (srt("One", "two.").replace("\r\n\r\n", "\r\n").replace(",", "."), "One two."),
    ],
)
def test_subtitles_read_as_running_text(read, content, text):
    assert read("a.srt", content).text == text


def test_a_capital_opens_a_sentence_in_captions_with_no_stops(read, fast):
    (talk,) = spacy_edu.segment(fast, read("a.srt", srt("We are in", "Oslo", "The sun is out")))
    assert units(talk) == ["We are in Oslo", "The sun is out"]


def test_subtitles_that_cannot_be_read_say_why(read):
    with pytest.raises(EduError, match=r"line 6: .* gives no times"):
        read("a.srt", srt("One", "two").replace("00:00:02,000", "soon"))
    with pytest.raises(EduError, match="has no subtitles"):
        read("a.srt", "Just some text.")


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        ("{0}\n \nwe left\n{0}\n \nat noon", "we left at noon"),
        ("{0}\nwe left\n \nname\n{0}\nat noon", "we left at noon"),
        ("{0}\n \n10:30 -> 11:00 is the break.", "10:30 -> 11:00 is the break."),
        ("{0}\nIt is\n42\n{0} now.", "It is 42 now."),
        ("{0}\n<v Ann Lee>We left\n\n{0}\n<v Ann\xa0Lee>early.", "Ann Lee: We left early."),
        ("NOTE\n10:30 -> 11:00\n\n{0}\nYes.", "Yes."),
    ],
)
def test_a_cue_loses_no_line(read, cues, text):
    assert read("a.vtt", "WEBVTT\n\n" + cues.format("00:01.000 --> 00:03.000")).text == text


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("kind", ["vtt", "srt"])
def test_each_visible_word_is_read_once_and_no_hidden_word(read, kind, seed):
    words = UniqueWords(seed)
    choice, is_webvtt = words.chance.choice, kind == "vtt"
    forms = "{}|- {}|>> {}|<i>{}</i>|a<b {} b>c|1:30 -> {}|<ruby>x<rt>{}</rt></ruby>".split("|")
    places = [
        lambda: choice(forms).format(words.visible().strip()) + choice([" ", ".\n"]),
        lambda: f'<font face="{words.hidden()}">{words.visible()}</font>',
        lambda: f"<v {words.visible()}>{words.visible()}</v>",
        *[lambda: f"<c.off>{words.hidden()}</c>"] * is_webvtt,
    ]
    text = "WEBVTT\n\nSTYLE\n::cue(.off) { visibility: hidden }\n\n" * is_webvtt
    for n in range(8):
        name = f"{n + 1}\n"
        if is_webvtt:
            name = choice(["", f"\n{words.hidden()}\n", f"\nNOTE {words.hidden()}\n\n"])
        cue = choice(["", " \n"]) + words.some(0, places).strip() + choice(["\n", "\n\n", "\n \n"])
        text += f"{name}00:00:0{n}.000 --> 00:00:0{n + 1}.000\n{cue}"
    saved = text.replace("\n", choice(["\n", "\r\n", "\r"])).encode(choice(["utf-8", "utf-16"]))
    words.check(document := read(f"a.{kind}", saved))
    assert document.text == read(f"b.{kind}", text).text
