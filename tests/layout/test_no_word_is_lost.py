"""Wherever Markdown or plain text can hold a word, it reaches one EDU and one chunk."""

import re
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spacy_edu

# Each @ becomes a word that no other place has.
PLACES = [
    *("@ @.", "# @", "## @ {#@}", "@\n===", "@\n~~~~~~", "> @\n@", "- @\n  - @", "1. [x] @", "• @"),
    *("| @ | @ |\n|---|---|\n| @ | @ | @ |", "@\t@\n@\t@", "```@\n@\n```", "~~~\n@", "    @(@)"),
    *("**@** _@_ ~~@~~ `@`", '[@](@ "@") ![@](@)', "[@]: @", "@[^@]\n\n[^@]: @", "$@$ $$\n@\n$$"),
    *('<div title="@">@</div>', "<!-- @ -->", "@<sup>@</sup>", "---\n@: @\n---", "***", ">", "-"),
    *('!!! note "@"\n    @', ".. note:: @", ".. @:: @", "[10:30] <@> @", "@ &amp; \\*@"),
]
GAPS = ["\n\n", "\n", "\r\n", "\r", " ", "\u2029", "\n\x0c"]


@pytest.fixture(scope="module")
def fast():
    return spacy_edu.load("fast")


def words_in(parts):
    return [word for part in parts for word in re.findall(r"w\d+x", part.text)]


@given(
    st.lists(st.tuples(st.sampled_from(PLACES), st.sampled_from(GAPS)), max_size=8),
    st.sampled_from(["auto", "markdown", "lines", "prose"]),
)
def test_each_word_comes_once_and_in_order(fast, places, layout):
    numbers = count()
    text = re.sub("@", lambda _: f"w{next(numbers)}x", "".join(map("".join, places)))
    words = [f"w{number}x" for number in range(next(numbers))]
    doc = fast(text)
    assert words_in(doc.spans["edu"]) == words
    assert words_in(spacy_edu.split(text, 60, layout=layout)) == words


@pytest.mark.parametrize(
    ("heading", "title"),
    [("# ~~Free~~ **Paid** plans", "~~Free~~ Paid plans"), ("Plans\n~~~~~", "Plans")],
)
def test_a_title_shows_what_is_struck_out(heading, title):
    assert spacy_edu.split(f"{heading}\n\nPay on board.", 99)[0].headings == [title]
