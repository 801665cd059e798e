"""The reader of subtitles."""

import pytest
from helpers import units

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
