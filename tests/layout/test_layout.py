"""Lists, Markdown, mail and chat. The cases' marks are model-labelled."""

import re
import textwrap
from pathlib import Path

import pytest
import spacy
import srsly
from helpers import ROOT, assert_guarantees, build, edus, sample_text
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import EduError
from spacy_edu.data.syntax_tree import read_brackets
from spacy_edu.layout.structure import LAYOUTS

CASES = list(srsly.read_jsonl(ROOT / "tests" / "layout_cases.jsonl"))
# An EDU must start at each broken bar, and none may at a cross.
MORE_CASES = [
    "Steps:\n¦3. ×Rinse the jar\n¦4. ×Dry it",
    "¦(a) ×the tenant pays the rent; ×and\n¦(b) ×the owner mends the roof.",
    "¦- ×Call the council\n  ×about the fence\n¦Next meeting is in June.",
    "¦Hi Bob,\n¦The notes are in the\n×shared folder.\n¦Best regards,\n¦Ann",
    "¦hey\n¦the build is broken again on the second machine in the lab downstairs\n¦ok looking",
    "¦2031-03-01 10:00:01 ×server started\n¦2031-03-01 10:00:05 ×disk nearly full",
    "¦Name\t×Age\n¦Ann\t×31\n¦Bob\t×45",
    "The walk from the station to the old lighthouse on the northern cliffs takes\n"
    "×1. ¦Nobody believes that sign, and most visitors allow a whole afternoon for\n×it.",
    "¦`We are closed,' ¦the owner said. ¦`Come back on Monday.'",
    "He didn`t stop ¦because he couldn`t hear.",
    "Use ×`a ×if ×b ×else ×c` ¦when both are cheap.",
    'See <a ×title="slow ×because ×it ×waits">the page×</a> ¦before you start.',
    "It failed in trials.×3,4 ¦Others disagreed.×² ¦We tried again.",
    "¦Title\n×~~~~~\n\n¦Call it like this::\n\n  ¦run(1)\n\n  ×run(2)\n\n¦Then wait.",
    "¦The snow fell.\n\n~~~\n\n¦We stayed in ¦because it was cold.\n\n~~~\n\n¦It thawed.",
    "\ufeff# ×Hours\r\n¦We open at ten.\r\n¦- ×not on Sundays\r\n",
]
README = """\
---
title: Maps
---
# Maps

A tool that draws **maps**.

## Install

1. Fetch it
2. Run `make all`

> It is slow because it links twice.

```sh
make

make install
```

| flag | does |
|---|---|
| `-q` | Prints nothing while it works, because some shells choke on it. It is off at first. |

[site]: https://example.org
"""
fragments = st.sampled_from(
    [
        *"We left because it rained and She said Supt. B. 7 é 京 🎉 :) foo() &amp; \\ \0".split(),
        *'. , ! ? ( ) " — ... ` `` ``` ~~~ * ** _ ~~ [ ]'.split(),
        *"](u) ![ [^1] [^1]: <b> </b> <p> <!-- -->".split(),
        *["- ", "1. ", "> ", "# ", "• ", "[x] ", "| ", "|---|", "---", "===", "::", "a: ", "<pre>"],
        *[" "] * 14,
        *["\n"] * 10,
        *["\n\n", "\r\n", "\r", "    ", "\t", "\xa0", "\u2029", "\x0c", "\ufeff"],
    ]
)
documents = st.lists(fragments, max_size=40).map("".join)


def assert_marks(nlp, marked):
    """Segment the text without its marks. An EDU must start at each ¦, and none at a cross."""
    text, places = "", {"¦": set(), "×": set()}
    for character in marked:
        if character in places:
            places[character].add(len(text))
        else:
            text += character
    doc = nlp(text)
    starts = {edu.start_char for edu in doc._.edus}
    assert places["¦"] <= starts and not places["×"] & starts, edus(doc)


def kinds(doc):
    return list(zip(edus(doc), doc.spans["edu"].attrs["blocks"], strict=True))


@pytest.fixture(scope="module", params=["auto", "markdown", "lines"])
def each_layout(request):
    return spacy_edu.load(layout=request.param, threshold=0.001)


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_the_cases(ready, case):
    assert_marks(ready, case["marked"])


@pytest.mark.parametrize("marked", MORE_CASES)
def test_more_cases(ready, marked):
    assert_marks(ready, marked)


@pytest.mark.parametrize("layout", ["auto", "markdown"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_unit_has_its_kind_of_block(layout, line_end):
    doc = build(layout=layout)(README.replace("\n", line_end))
    assert [(text.replace("\r", ""), kind) for text, kind in kinds(doc)] == [
        ("---\ntitle: Maps\n---", "front_matter"),
        ("# Maps", "heading"),
        ("A tool", "paragraph"),
        ("that draws **maps**.", "paragraph"),
        ("## Install", "heading"),
        ("1. Fetch it", "item"),
        ("2. Run `make all`", "item"),
        ("> It is slow", "quote"),
        ("because it links twice.", "quote"),
        ("```sh\nmake\n\nmake install\n```", "code"),
        ("| flag | does |\n|---|---|", "table"),
        ("| `-q` | Prints nothing", "table"),
        ("while it works,", "table"),
        ("because some shells choke on it.", "table"),
        ("It is off at first. |", "table"),
        ("[site]: https://example.org", "markup"),
    ]


def test_the_layouts_differ_as_their_names_say():
    text = "    We took the\n    early train."
    found = {layout: kinds(build(layout=layout)(text)) for layout in LAYOUTS}
    assert found == {
        "auto": [(text.strip(), "paragraph")],
        "prose": [(text.strip(), "paragraph")],
        "markdown": [(text.strip(), "code")],
        "lines": [("We took the", "paragraph"), ("early train.", "paragraph")],
    }
    with pytest.raises(EduError, match='layout must be "auto", "markdown", "lines" or "prose"'):
        build(layout="md")


@pytest.mark.parametrize("width", [30, 45, 60, 72, 80, 100])
def test_wrapping_changes_nothing(ready, width):
    plain = sample_text()
    fill = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False).fill
    docs = ready(plain), ready("\n\n".join(map(fill, plain.split("\n\n"))))
    assert [" ".join(edu.split()) for edu in edus(docs[1])] == edus(docs[0])


@pytest.mark.parametrize(
    "mark", ["**{}**", "_{}_", "[{}](https://example.org/a)", "`{}`", "<i>{}</i>"]
)
def test_the_encoder_reads_no_markup(ready, nlp, mark):
    plain = sample_text()[:1500]
    marked = re.sub(r"(?<![\w'’-])[a-z]{5,7}(?![\w'’-])", lambda word: mark.format(word[0]), plain)
    for pipeline in (ready, nlp):
        docs = pipeline(plain), pipeline(marked)
        assert docs[1].spans["edu"].attrs["scores"] == docs[0].spans["edu"].attrs["scores"]


def test_only_a_forced_boundary_cuts_code(ready):
    doc = ready.make_doc("Run `a + b` now.\n\n```\nx = 1\n\ny = 2\nz = 3\n```")
    tokens = {token.text: token for token in doc}
    tokens["y"].is_sent_start = tokens["+"].is_sent_start = True
    tokens["z"]._.is_edu_start = tokens["b"]._.is_edu_start = True
    assert kinds(ready(doc)) == [
        ("Run `a +", "paragraph"),
        ("b` now.", "paragraph"),
        ("```\nx = 1\n\ny = 2", "code"),
        ("z = 3\n```", "code"),
    ]


def test_layout_outranks_what_an_earlier_component_says(web_sm_name):
    doc = build(spacy.load(web_sm_name))("1. Unplug it\n2. Fill it\n\n```\nStop. Go.\n\nWait.\n```")
    assert edus(doc) == ["1. Unplug it", "2. Fill it", "```\nStop. Go.\n\nWait.\n```"]


def test_parse_and_nbest_cover_the_markup(ready):
    segmenter, doc = ready.get_pipe("edu_segmenter"), ready(README)
    trees = read_brackets("\n".join(segmenter.parse(doc)), "trees")
    assert [word for words, _ in trees for word in words] == [t.text for t in doc if not t.is_space]
    best = [edu.text for sentence in doc.sents for edu in segmenter.nbest(sentence, 2)[0][0]]
    assert best == edus(doc)


@pytest.mark.parametrize("name", ["a.md", "a.markdown", "a.mdx", "a.rst"])
def test_the_command_reads_them_and_names_the_blocks(cli, ready, name):
    Path("in").mkdir()
    Path("in", name).write_text(README)
    assert cli("segment", "in", "-o", "a.jsonl")[0] == 0
    assert (
        cli("convert", "a.jsonl", "-o", "a.spacy")[0]
        == cli("convert", "a.spacy", "-o", "b.jsonl")[0]
        == 0
    )
    for path in ("a.jsonl", "b.jsonl"):
        (record,) = srsly.read_jsonl(path)
        assert [(edu["text"], edu["block"]) for edu in record["edus"]] == kinds(ready(README))


def test_the_flag_and_the_bag_take_a_layout(cli):
    import dask.bag

    Path("a.txt").write_text(text := "We took the\nearly train.")
    assert cli("segment", "a.txt", "--layout", "lines")[1] == text + "\n"
    bag = spacy_edu.segment_bag(dask.bag.from_sequence([text]), layout="lines")
    assert len(bag.compute(scheduler="synchronous")[0].edus) == 2


def test_the_page_keeps_lines_and_code(ready):
    page = spacy_edu.render(ready("- a coat\n  - a hood\n\n```\nif a < b:\n\n    go()\n```"))
    assert re.search(r"a coat</span>\n  <span[^>]*>- a hood", page)
    assert re.search(r"<pre><span[^>]*>```\nif a &lt; b:\n\n    go\(\)\n```</span></pre>", page)


@settings(max_examples=150)
@given(documents)
def test_any_text_is_covered_and_no_unit_is_only_marks(each_layout, text):
    doc = each_layout(text)
    assert_guarantees(doc)
    group = doc.spans["edu"]
    opens = [*group.attrs["opens"], "block"]
    for index, edu in enumerate(group):
        assert re.search(r"[^\W_]", edu.text) or opens[index] == opens[index + 1] == "block"
    first = edus(doc)
    assert edus(each_layout(doc)) == first
    trees = read_brackets("\n".join(each_layout.get_pipe("edu_segmenter").parse(doc)), "trees")
    assert sum(len(words) for words, _ in trees) == sum(not token.is_space for token in doc)


@settings(max_examples=100)
@given(documents, st.sets(st.integers(0, 40), max_size=4))
def test_a_forced_boundary_always_cuts(nlp, text, forced):
    doc = nlp.make_doc(text)
    words = {token.i for token in doc if token.i in forced and not token.is_space}
    for word in words:
        doc[word]._.is_edu_start = True
    assert_guarantees(nlp(doc))
    assert words <= {edu.start for edu in doc.spans["edu"]}
