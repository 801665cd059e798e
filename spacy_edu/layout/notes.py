"""Flags what would mislead the encoder in running text: footnote marks, emoji and odd stops."""

import re

from ..data.kinds import ITEM
from ..data.stops import ASCII_STOPS, CLOSER, STOPS, any_of
from .outline import ATTACHED, SYNTAX, UNREAD, Outline

# Abbreviations that lead to a name, a number or more of the sentence, and so do not end one.
_BEFORE_NAMES = (
    "Adm Ald Amb Assoc Asst Atty Brig Capt Cdr Cllr Cmdr Col Comdr Comm Const Cpl Det Dr Drs Fr "
    "Ft Gen Gov Hon Insp Lieut Lt Maj Messrs Mgr Mlle Mme Mr Mrs Ms Msgr Mt Mx Pfc Pres Prof Pte "
    "Pvt Rep Rev Revd Rt Secy Sen Sgt Spc Sqn Sr Supt Treas Ven"
)
_BEFORE_NUMBERS = (
    "art ch chap col eq eqn eqs fig figs no nos op para pp pt ref refs sec sect tel vol vols"
)
_WITHIN_SENTENCES = "abbr approx assn avg cf dept esp est excl govt incl max misc resp univ viz vs"
# A capital after one of these names a thing, and is no person's initial.
_LETTERED = (
    "aisle annex apartment appendix area band bay block building bus cabin camp carriage category "
    "cell class clause coach column deck dock door entrance exhibit exit factor figure flat floor "
    "form gate grade group hall hepatitis item lane league level line list lot model option panel "
    "part phase pier plan platform point room route row runway sample schedule section sector "
    "series set side site size stage stand step stop studio suite table team terminal theatre "
    "tower track type unit variant version vitamin ward wing zone"
)


def _one_of(words: str) -> str:
    """Make a pattern that matches any one of these words."""
    return f"(?:{'|'.join(words.split())})"


# The ranges of emoji, without the circled digits, and then with what joins and varies emoji.
EMOJI = "\u2600-\u2775\u2794-\u27bf\u2b50\u2b55\u231a-\u23ff\U0001f000-\U0001faff"
_EMOJI_PART = f"{EMOJI}\ufe0f\u200d\u20e3"
# As in :-), <3, ^_^ and :smile:.
EMOTICON = r"[:;=]['-]?[()DPpO/|]|<3|\^_?\^|:[a-z][a-z_+-]{1,30}:"
# In reversed text, which is quicker than a search: the word before a stop, and the one before.
_WORDS_BACKWARDS = re.compile(r"([^\W\d_]+)(?![\w.])(?:\s+(\w+))?")
# A stop after a letter, and the first character of the next word.
_STOP_AND_NEXT = re.compile(r"[.!](?<=[^\W\d_].)(?=\s+(\w))")
# A title such as "Dr.", or another abbreviation that leads on, at a text's end.
_ENDS_IN_ABBREVIATION = re.compile(
    rf"\b(?:{_one_of(_BEFORE_NAMES)}|St|[A-Za-z]\.[A-Za-z]|cf|vs)\.$"
)
_NAMES, _NUMBERS, _WITHIN, _THINGS = (
    frozenset(words.split())
    for words in (_BEFORE_NAMES, _BEFORE_NUMBERS, _WITHIN_SENTENCES, _LETTERED)
)
# As in 7, 3,4 and 2-5.
FOOTNOTE_NUMBER = r"\d{1,3}(?:[,–-]\d{1,3}){0,9}"
_SENTENCE_END = f"{any_of(STOPS + '…')}{CLOSER}?"
# An aside is left unread, and stays with the word before it.
_ASIDES = [
    re.compile(pattern)
    for pattern in (
        # A footnote's number after a word and its punctuation, and the same after a closing mark.
        rf"""[{ASCII_STOPS},;]["”’)]?(?<=[a-z]{{2}}.)(?P<aside>{FOOTNOTE_NUMBER})(?!\S)""",
        rf"""[{ASCII_STOPS},;](?:["”’)]|(?<=["”’)%].))(?P<aside>{FOOTNOTE_NUMBER})(?!\S)""",
        # A raised number or a dagger.
        r"(?P<aside>[¹²³⁰⁴-⁹†‡][¹²³⁰⁴-⁹†‡]{0,19})(?!\w)",
        # Markdown's mark for a footnote.
        r"(?P<aside>\[\^[^\]\s]{1,60}\])",
        # Emoji after a sentence's end, and then an emoticon there.
        rf"{_SENTENCE_END}[ \t]*(?P<aside>[{EMOJI}][{_EMOJI_PART} \t]*)(?!\w)",
        rf"{_SENTENCE_END} (?P<aside>{EMOTICON})(?!\S)",
        # The arguments of a function in code, as in run(a, b).
        r"(?a)(?P<aside>\((?<=\w\()(?:[\w.*&'\"=-]{1,30}(?:, ?[\w.*&'\"=-]{1,30}){0,6})?\))",
        # Words left out of a quotation.
        r"(?P<aside>\.(?<=\s\.)(?:\s\.){2})\s+(?=[a-z])",
    )
]
# The conjunction that ends a list's item, as in "pays the rent; and".
_LAST_CONJUNCTION = re.compile(r"[;,] (and|or|and/or),?$")
# A link such as [text][label]. An excerpt of Markdown may lack the definition that it needs.
_UNDEFINED_LINK = re.compile(r"\[(?!\d+\])[^\[\]]{1,200}(\]\[[A-Za-z][^\[\]\s]{0,60}\])")
# HTML's raised text, which is mostly a footnote's number.
_SUPERSCRIPT = re.compile(r"<sup>[^<]{1,30}</sup>")
# A comment in MDX.
_MDX_COMMENT = re.compile(r"\{/\*[^{}\n]{0,500}\*/\}")
# Two backticks that open a quotation, as in TeX.
_TEX_QUOTE = re.compile(r"``(?=[^`\s])")


def ends_in_abbreviation(text: str) -> bool:
    """Tell whether the stop at the text's end belongs to an abbreviation that leads on."""
    return text.endswith(".") and bool(_ENDS_IN_ABBREVIATION.search(text))


def mark_notes(outline: Outline) -> None:
    """Flag the asides and the abbreviations. Markup must be flagged already, and stays so."""
    _mark_stray_markup(outline)
    text = _with_asterisks(outline)
    for found in _STOP_AND_NEXT.finditer(text):
        if not outline.flags[found.start()]:
            _judge_stop(outline, found)
    for pattern in _ASIDES:
        for found in pattern.finditer(text):
            if outline.is_plain(*found.span("aside")):
                outline.mark(*found.span("aside"), UNREAD | ATTACHED)
    for item in (region for region in outline.regions if region.kind == ITEM):
        last = _LAST_CONJUNCTION.search(text, max(item.start, item.end - 12), item.end)
        if last and outline.is_plain(*last.span(1)):
            outline.mark(*last.span(1), UNREAD | ATTACHED)


def _with_asterisks(outline: Outline) -> str:
    """Give the text with `*` for each `_` that is markup, as patterns take `_` for a letter."""
    return re.sub(
        "_", lambda mark: "*" if outline.flags[mark.start()] & SYNTAX else "_", outline.text
    )


def _mark_stray_markup(outline: Outline) -> None:
    """Flag markup that the Markdown parser leaves as text."""
    text = outline.text
    for found in _UNDEFINED_LINK.finditer(text):
        if not outline.flags[found.start()] and outline.is_plain(*found.span(1)):
            outline.opening_markup(found.start(), found.start() + 1)
            outline.closing_markup(*found.span(1))
    for found in _SUPERSCRIPT.finditer(text):
        if outline.flags[found.start()]:
            outline.closing_markup(*found.span())
    for found in _MDX_COMMENT.finditer(text):
        if not outline.flags[found.start()]:
            outline.closing_markup(*found.span())
    for found in _TEX_QUOTE.finditer(text):
        if outline.is_plain(*found.span()):
            outline.read_as(*found.span(), '"')


def _judge_stop(outline: Outline, stop: re.Match[str]) -> None:
    """Flag a stop that ends no sentence, or record a sentence that starts after a single capital.

    The encoder sees no spaces, and takes nearly every stop before a capital for a full stop.
    """
    position, following = stop.start(), stop[1]
    words = _WORDS_BACKWARDS.match(stop.string[max(0, position - 32) : position][::-1])
    if words is None:
        return
    word, before = words[1][::-1], (words[2] or "")[::-1]
    if stop[0] == "!":
        if following.islower() and word.istitle() and before:  # it belongs to a name
            outline.flags[position] = UNREAD | ATTACHED
    elif len(word) == 1 and word.isupper() and before.lower() in _THINGS and following.isupper():
        outline.sentence_starts.add(stop.start(1))
    elif (
        word in _NAMES
        or (word.lower() in _NUMBERS and following.isdigit())
        or (word.lower() in _WITHIN and not following.isupper())
    ):
        outline.flags[stop.start(1)] |= ATTACHED
