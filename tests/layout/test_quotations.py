import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu.layout.quotations import quotations

# Each quotation stands between braces.
MARKED = [
    'He said {"Go. Now."} and {"Stay"}.',
    'He said : {" Go . Now . "} We went .',
    "He said, {“Go “home”. Now.”} We went.",
    "Er sagte: {„Geh. Jetzt.“} Dann {»Bleib.«} Wir gingen.",
    "Il a dit : {« Pars. Vite. »} Nous sommes partis.",
    "Han sa: {”Gå. Nu.”} Vi gick.",
    "他说：{“走吧。快点。”}我们走了。{「好。」}",
    "{“Taxes are theft.\n\n“Roads are too.”} We left.",
    '{"This is never closed. Not here.\n\n}We left. He said {"Go."}',
    "{‘The dogs’ owners won’t come. Let ’em stay.’} We left.",
    "{'Get 'em. Now.'} We left.",
    "The '90s were Ann's. The 5\" nail is the town 's. It isn’t.",
    '{"But I—"} He stopped. {"...and so on."} Fine.',
]


@pytest.mark.parametrize("marked", MARKED)
def test_quotations_are_found_by_any_languages_marks(marked):
    text, expected, is_inside = marked.replace("{", "").replace("}", ""), [], False
    for character in marked:
        is_inside = character == "{" or (is_inside and character != "}")
        expected += [] if character in "{}" else [is_inside]
    found = quotations(text)
    assert [any(start <= at < end for start, end in found) for at in range(len(text))] == expected


@given(st.text("\"'“”‘’«»„「」 \na.", max_size=30))
def test_any_marks_give_stretches_of_the_text(text):
    assert all(0 <= start < end <= len(text) for start, end in quotations(text))
