"""The blocks that the layouts guess, and the words that they leave to read. No model runs here."""

import re
import textwrap
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it.rules_block import StateBlock

from spacy_edu import Document
from spacy_edu.data.passage import Passage
from spacy_edu.layout.blocks import blocks_of
from spacy_edu.layout.structure import LAYOUTS, with_structure

both_layouts = pytest.mark.parametrize("layout", ["auto", "markdown"])


def guessed(text, layout="auto"):
    """Give the text's blocks, over tokens that are its words and its single marks."""
    tokens = [token.span() for token in re.finditer(r"[^\W_]+|\S", text)]
    document = with_structure(Document("", text, tokens=tokens), layout)
    blocks = blocks_of(document, Passage.of(document))
    assert [word for block in blocks for word in block.extent] == list(range(len(tokens)))
    return blocks


def kinds(text, layout="auto"):
    return " ".join(block.kind for block in guessed(text, layout))


def read(text, layout="auto"):
    return [" ".join(block.words) for block in guessed(text, layout) if block.is_read]


@both_layouts
@pytest.mark.parametrize(
    "formula",
    [
        "$$\na\n+ b\n=\nc\n$$",
        "$$E = mc^2$$",
        "$$ a_1 \\text{ if it is the first one} $$ (3)",
        "$$\n\nx = 1\n\n$$",
        "\\[\n- x\n\\]",
        "\\[ a^2 \\\\[2pt] b^2 \\].",
        "\\begin{equation}\nx\n\\end{equation}",
        "    \\begin{align*}\n  a \\\\\n\n1. b\n\\end{align*}",
    ],
)
def test_a_display_formula_is_one_block_of_code(layout, formula):
    for gap in ("\n", "\n\n", "\r\n"):
        assert kinds(f"We get:{gap}{formula}{gap}So it ends.", layout) == "paragraph code paragraph"
    quoted = "\n".join(f"> {line}" for line in ["We get:", *formula.split("\n"), "So it ends."])
    assert kinds(quoted, layout) == "quote code quote"


@both_layouts
@pytest.mark.parametrize(
    "formula",
    [
        "$a_i * b_i$",
        "$ a^2 $",
        "$[a^2, 1)$",
        "\\(x + 1\\)",
        "$$a=b$$",
        "$$\na = 1\n+ b\n$$",
        "$2 + x$",
    ],
)
def test_an_inline_formula_is_read_as_one_word(layout, formula):
    assert read(f"We know {formula} by now.", layout) == ["We know foo by now ."]


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10.",
        "From $5-$10, or US$3 and A$4.",
        "Either 5$ or 10$, or $5 or 10$.",
        "Pay $5 (US$) now.",
        "Open $HOME/$USER and $PATH:$HOME.",
        "It is rated $$ and the other $$$.",
        "价格是$5，另一个是10$。",
        "$$\n\nIt is a good place to eat.\n\n$$",
    ],
)
def test_prices_and_variables_stay_prose(text):
    assert "".join("".join(read(text)).split()) == "".join(text.split())


def test_escaped_brackets_are_no_formula():
    assert read("\\[citation needed\\]\n\nSee item\\(s\\) \\[1\\].") == [
        "[ citation needed ]",
        "See item ( s ) [ 1 ] .",
    ]


@both_layouts
@pytest.mark.parametrize("opener", ['!!! note "Read me"', '???+ tip "Read me"', '=== "Read me"'])
def test_an_admonition_holds_markdown(layout, opener):
    body = "Do this.\n\n- One:\n    ```\n    a\n\n    b\n    ```"
    text = f"{opener}\n\n{textwrap.indent(body, '    ')}\nEnd."
    assert kinds(text, layout) == "paragraph paragraph item code paragraph"
    assert read(text, layout) == ["Read me", "Do this .", "One :", "End ."]


def test_a_fence_is_code_however_far_it_is_indented():
    text = "See below.\n\n    Type this in:\n    ```\n    a\n\n    b\n    ```\n    Then go on."
    assert kinds(text) == "paragraph paragraph code paragraph"


@both_layouts
@pytest.mark.parametrize(
    "heading",
    [
        *(f"## Tea {mark}" for mark in ("{/*tea*/}", "{/* #tea */}", "{#tea .big}", "{: #tea }")),
        *("## Tea \\{#tea}", "## Tea[[tea]]", "## Tea {#tea} ##", "Tea {#tea}\n---"),
    ],
)
def test_a_headings_id_is_no_part_of_its_title(layout, heading):
    assert guessed(f"{heading}\n\nPour it.", layout)[-1].headings == ("Tea",)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("title", ["API\n~~~", "API\n^^^", "Go\n~~", "===\nAPI\n===", "概要\n~~~"])
def test_a_short_underline_makes_a_title(title, gap):
    assert kinds(f"{title}{gap}Plug it in.\n\n" * 2) == "heading paragraph heading paragraph"


@pytest.mark.parametrize(
    "text", ["Or:\n~~~\nx\n~~~", "Run\n~~~\nx\n\nend\n~~~", "Do it.\n\n~~~~\nx\n\nEnd\n~~~~"]
)
def test_a_fence_of_tildes_makes_no_title(text):
    assert kinds(text) == "paragraph code"


@both_layouts
@pytest.mark.parametrize("depth", [20, 30, 200])
def test_deep_nesting_does_not_reach_the_later_blocks(layout, depth):
    stairs = "".join(f"{'  ' * level}- a\n" for level in range(depth))
    for nested in ("- " * depth + "a", "1. " * depth + "a", "> - " * depth + "a", stairs):
        assert kinds(f"{nested}\n\nText.\n\n# Next", layout).endswith(" paragraph heading")


@both_layouts
@pytest.mark.parametrize(
    ("top", "is_front_matter"),
    [
        ("---\n\ntitle: x\n---", True),
        ("---\n# a comment\ntags:\n- a\n\nназвание: x\n---", True),
        ('+++\n\n[page]\ntitle = "x"\n+++', True),
        ("---\n# Trip report\n\nWe left.\n\n---", False),
        ("---\nNote: we left.\n\nWe came back.\n\n---", False),
        ("---\n\nNote: we left.\n\n---", False),
    ],
)
def test_front_matter_is_told_from_text_between_rules(layout, top, is_front_matter):
    *at_top, last = kinds(f"{top}\n\nIt rained.", layout).split()
    assert {kind == "front_matter" for kind in at_top} == {is_front_matter} and last == "paragraph"


@both_layouts
@pytest.mark.parametrize(
    "inner",
    [
        *("> # Other", "> Other\n> ===", "> <h1>Other</h1>", "- # Other", "!!! note\n    # Other"),
        *(
            "<blockquote>\n<h1>Other</h1>\n</blockquote>",
            "<blockquote>\n\n# Other\n\n</blockquote>",
        ),
    ],
)
def test_a_heading_inside_another_block_opens_no_section(layout, inner):
    blocks = guessed(f"# Real\n\n{inner}\n\nIt rained.", layout)
    assert {block.headings for block in blocks} == {("Real",)}


@pytest.mark.parametrize("words", ["(sadly)", "Dr. Lee", "It failed.3", "Done! 🎉", "run(a)"])
def test_underscores_are_read_as_asterisks_are(words):
    for count in (1, 2):
        with_marks = (guessed(f"So {mark * count}{words}{mark * count} we left.") for mark in "_*")
        assert next(with_marks) == next(with_marks)


def test_only_code_has_arguments_that_go_unread():
    assert read("_(sadly)_ run(a) 北京(Beijing)") == ["( sadly ) run 北京 ( Beijing )"]


@pytest.mark.parametrize(
    "markers",
    [
        *(
            "（一） （二）",
            "(一) (二)",
            "一、 二、",
            "1、 2、",
            "（1） （2）",
            "１． ２．",
            "① ②",
            "・ ・",
        ),
        *("а)_ б)_", "А)_ Б)_", "а._ б._", "1.1._ 1.2._", "1.1_ 1.2_", "α)_ β)_", "가._ 나._"),
        *("(क)_ (ख)_", "أ)_ ب)_", "۱-_ ۲-_", "א._ ב._", "ア、 イ、"),
    ],
)
def test_lists_are_found_in_any_script(markers):
    first, second = (marker.replace("_", " ") for marker in markers.split())
    text = f"Нужны:\n{first}паспорт;\n{second}справка."
    assert kinds(text) == "paragraph item item"
    assert read(text)[1:] == ["паспорт ;", "справка ."]


@pytest.mark.parametrize("text", ["г. Москва далеко.", "А. С. Пушкин писал.", "3.5 million left."])
def test_an_abbreviation_or_a_quantity_is_no_marker(text):
    assert kinds(text) == "paragraph"


def test_a_numbered_title_keeps_its_number_and_a_list_stays_a_list():
    prose = "这里有很多很多的文字。"
    text = f"一、概述\n\n{prose}\n\n（一）背景\n\n{prose}\n\n1、苹果\n2、香蕉\n\n{prose}"
    assert kinds(text) == "heading paragraph heading paragraph item item paragraph"
    assert guessed(text)[-1].headings == ("一、概述", "（一）背景")
    assert guessed("2.1. Method\n\nWe asked ten people.")[-1].headings == ("2.1. Method",)


@pytest.mark.parametrize(
    "marked",
    [
        '雨停了。|"走吧！"|队长喊道。|"带水。"',
        "雨停了。|'走吧！'|队长喊道。",
        "彼は「行こう。早く。」と言った。|とても寒い。|本当？と聞いた。",
    ],
)
def test_chinese_and_japanese_sentences_end_at_their_stops(marked):
    (block,) = guessed(marked.replace("|", ""))
    pairs = zip(block.words, block.sentence_starts, strict=True)
    assert "".join("|" * bool(is_start) + word for word, is_start in pairs) == marked


@both_layouts
@pytest.mark.parametrize("unit", ["> # a\nb\n", "> > # a\n> b\n", "> ```\nb\n", "\\[\n", "!!! a\n"])
def test_the_parser_visits_lines_in_proportion_to_their_number(layout, unit):
    def visits(count):
        with patch.object(StateBlock, "is_code_block", autospec=True, return_value=False) as spy:
            guessed(unit * count, layout)
        return spy.call_count

    assert visits(120) < 2.6 * visits(60)


fragments = st.sampled_from(
    [
        *r"$ $$ \[ \] \( \) \begin{align} \end{align} x^2 word ``` ~~~".split(),
        *"--- {#a} 。 （一） а)".split(),
        *[
            "!!! note",
            '"',
            "> ",
            "- ",
            "# ",
            "1.1 ",
            "1.2 ",
            "a: b",
            " ",
            "    ",
            "\n\n",
            *"\n" * 6,
        ],
    ]
)


@settings(max_examples=200)
@given(st.lists(fragments, max_size=30).map("".join), st.sampled_from(list(LAYOUTS)))
def test_the_blocks_of_any_text_hold_each_word_once(text, layout):
    assert all(block.words for block in guessed(text, layout))
