"""Any script's stop counts wherever a full stop does."""

import re
import textwrap

import pytest

import spacy_edu
from spacy_edu.data.document import Document
from spacy_edu.data.passage import Passage
from spacy_edu.data.stops import FULL_STOPS, STOP, STOPS, ends_with_stop
from spacy_edu.layout.blocks import blocks_of
from spacy_edu.layout.structure import with_structure

# Each has a stop, and two sentences without it.
SCRIPTS = {
    "Hindi": ("।", "आज सुबह बहुत बारिश हुई", "हम सब घर पर ही रहे"),
    "Urdu": ("۔", "آج صبح بہت بارش ہوئی", "ہم سب گھر پر ہی رہے"),
    "Arabic": ("؟", "هل تأخرت العبارة اليوم", "هل بقيتم في البيت"),
    "Amharic": ("።", "ዛሬ ጠዋት ብዙ ዝናብ ዘነበ", "ሁላችንም ቤት ውስጥ ቆየን"),
    "Armenian": ("։", "Այսօր առավոտյան անձրև եկավ", "Մենք բոլորս տանը մնացինք"),
    "Santali": ("᱾", "ᱛᱮᱦᱮᱧ ᱥᱮᱛᱟᱜ ᱫᱟᱜ ᱮᱱᱟ", "ᱟᱞᱮ ᱚᱲᱟᱜ ᱨᱮᱞᱮ ᱛᱟᱦᱮᱸᱱᱟ"),
}
each_script = pytest.mark.parametrize(("stop", "first", "second"), SCRIPTS.values(), ids=SCRIPTS)


@pytest.fixture(scope="module")
def fast():
    return spacy_edu.load("fast")


def kinds(text):
    return [block.kind for block in with_structure(Document("", text), "auto").blocks]


def test_the_stops_are_those_of_unicode():
    assert set(".!?。！？।॥۔؟።։။។᱾\U00011047") <= set(STOPS)
    assert not set(",;:、،…") & set(STOPS)
    assert set(".。।۔።") <= set(FULL_STOPS) and not set("!?？؟፧‽") & set(FULL_STOPS)
    assert re.findall(STOP, f"a🙂{STOPS}\U00020000,") == list(STOPS)


@pytest.mark.parametrize("closers", ["", '"', "”)", "“", "\u202f»", "〞", "」』", "｣ "])
def test_closing_marks_may_follow_a_stop(closers):
    assert all(ends_with_stop(f"a{stop}{closers}") for stop in STOPS + "…")
    assert not any(ends_with_stop(text + closers) for text in ("", "a", "a,", "a:", "a. b"))
    assert ends_with_stop(f"a:{closers}", also=":")


@each_script
def test_the_layout_takes_it_for_a_stop(stop, first, second):
    prose = f"{first}{stop} {second}{stop} " * 4
    assert kinds(textwrap.fill(prose, 40)) == ["paragraph"]
    assert kinds(f"{first}:\n\n    {second}{stop}") == ["paragraph", "paragraph"]
    assert kinds(f"Weather\n\n{prose}") == ["heading", "paragraph"]


@each_script
@pytest.mark.parametrize("space", [" ", ""])
def test_it_ends_a_sentence(fast, stop, first, second, space):
    sentences = [first + stop, second + stop]
    assert [sentence.text for sentence in fast(space.join(sentences)).sents] == sentences


def test_a_speaker_may_follow_a_quoted_stop(fast):
    text = "“آیا باران آمد؟” او پرسید"
    document = with_structure(Document("", text, tokens=fast.tokenizer.offsets(text)), "auto")
    (block,) = blocks_of(document, Passage.of(document))
    assert not any(block.sentence_starts[1:])


@each_script
def test_a_silence_after_it_opens_a_paragraph_in_subtitles(tmp_path, stop, first, second):
    cues = f"1\n00:00:01,000 --> 00:00:02,000\n{first}{stop}\n\n"
    cues += f"2\n00:00:12,000 --> 00:00:14,000\n{second}{stop}\n"
    (tmp_path / "a.srt").write_text(cues, "utf-8")
    assert len(next(spacy_edu.read(tmp_path / "a.srt")).blocks) == 2


@each_script
def test_chunks_end_at_it(stop, first, second):
    chunks = spacy_edu.split(f"{first}{stop} {second}{stop} " * 4, 70)
    assert len(chunks) > 2 and all(chunk.text.endswith(stop) for chunk in chunks)


@pytest.mark.parametrize("marks", ["〝〞", "「」", "“”", "﹁﹂", "｢｣", "〖〗"])
def test_a_closing_mark_stays_with_its_sentence(fast, marks):
    first = f"他说：{marks[0]}今天下雨。{marks[1]}"
    assert [span.text for span in fast(f"{first}我们没有出门。").sents] == [first, "我们没有出门。"]
