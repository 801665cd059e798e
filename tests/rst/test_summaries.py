"""Summaries say nothing that their text does not. The sentences here are model-written."""

import re

import pytest
import spacy
from helpers import HARD_INPUTS, sample_text
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_edu
from spacy_edu import EduError
from spacy_edu.data.discourse import NUCLEUS, SATELLITE, SPAN, DiscourseTree, Node
from spacy_edu.spacy_doc.details import set_tree

# Each of these would claim something else without one of its parts. A bar marks an EDU boundary.
WHOLE_OR_NOTHING = """
The ministry denied | that the water is contaminated.
Nobody on the board believes | that the merger will go ahead.
Doctors doubt | that the new diet helps.
The bridge is safe, | the contractor claims.
According to the defence, | the driver was asleep.
Did the mayor resign | because the audit was published?
If the river rises, | the lower road will close.
You get a refund | unless the seal is broken.
The shop opens daily, | except when the owner is abroad.
Employees | who have worked here for ten years | get a car.
Passengers, | who hold a gold card, | may board first.
The students | who cheated | were expelled.
The repair cost more | than the owners had expected.
The vaccine worked, | although only in mice.
Although the trial was small, | the drug seems to work.
She did not leave | because she was angry.
He never took the job | in order to get rich.
Few people moved | because the rents fell.
Nobody was fired | because they complained.
It is illegal to dismiss a worker | because she is pregnant.
The law banned evictions | because a tenant had children.
The judge criticised him for leaving | because he was bored.
The cure, | which does not exist, | is sold online.
The drug, | taken with alcohol, | killed the mice.
The moon landing was staged by NASA, | which is rubbish.
The treatment works | (in mice).
The minister | (allegedly) | took the money.
Sales | (US) | rose sharply.
He met Smith, | who runs the shop, | and lives in town.
The mayor, | who hired Smith, | fired him.
They stayed only | because the roads were closed.
Press the red button | to erase the disk.
The alarm sounds | when the door is left open.
Every tenant, | who pays on time, | gets a discount.
She acted | as if she owned the place.
The team would have won, | had the keeper stayed fit.
The plant closed | because the owner went broke, | the union claims.
The cheque, | which bounced, | covered the debt.
The police arrested John Ray, | who was innocent.
Children eat free | (see conditions).
The law punished farmers | because they hoarded grain.
Witnesses recalled the guard fired | because he panicked.
""".strip().splitlines()

# A summary that holds the first phrase must hold the second.
IN_CONTEXT = [
    ("The water is safe to drink. Or so the council told us.", "is safe", "Or so"),
    ("The earth is flat. That is false, of course. Ships sail round it.", "is flat", "false"),
    ("The fire began in the kitchen. In fact, it began in the attic.", "kitchen", "attic"),
    ("The test is free. It is not free for visitors.", "test is free", "visitors"),
    ("Parking is free. This applies only on Sundays.", "is free", "Sundays"),
    ("All staff get a bonus. Unless they joined in May.", "bonus", "Unless"),
    ("I won the lottery. Just kidding.", "lottery", "kidding"),
    ("Bats are blind. Bulls hate red. Goldfish forget. None of this is true.", "Bats", "None"),
    ("The dam has burst.\n\nThat report was later withdrawn.", "burst", "withdrawn"),
    ("Suppose the bank fails. Savers lose their money. The town empties.", "Savers", "Suppose"),
    ("Critics make two claims. The tax kills jobs. The tax helps the rich.", "jobs", "Critics"),
    ("What does the rumour say? The mayor stole the money.", "stole", "rumour"),
    ("Is the lake safe? No.", "safe", "No."),
    ('He said: "The vote was rigged. The count was wrong. We won by a mile."', "We won", "He said"),
    ('"The vote was rigged. We won by a mile. I will not go," he said.', "We won", "he said"),
    ("Lee said, “Taxes are theft.\n\n“Schools are useless. Roads are too.”", "Schools", "Lee"),
    ("Never do the following:\n\n- Leave the stove on.\n- Prop the door open.", "Prop", "Never"),
    ("Avoid these habits.\n\n1. Skip your breakfast.\n2. Work all night.", "Work all", "Avoid"),
    ("# Myths\n\nVaccines cause autism. Sugar makes children wild.", "Sugar", "Myths"),
    ("# Grounds for dismissal\n\n- Take money from the till.", "Take", "Grounds"),
    ("The firm denied this charge:\n\nThe pipes leak lead into the water.", "pipes", "denied"),
    ("The leaflet is wrong.\n\n> Masks do nothing. Doctors know it.", "Masks", "leaflet"),
    ("Myth: The wall is visible from space. Astronauts see it daily.", "Astronauts", "Myth"),
    ("Ann won the prize. Sue was arrested on Monday. She stole a car.", "stole", "Sue"),
    ("Wear the mask. Otherwise the dust harms your lungs.", "dust", "Wear"),
    ("The firm is solvent. Its auditors disagree.", "solvent", "auditors"),
    ("The jab is toxic. That is what the leaflet wants you to believe.", "toxic", "leaflet"),
    ("You can return any item. The item must be unopened.", "return", "unopened"),
    ("The meeting is on Friday. Make that Thursday.", "Friday", "Thursday"),
    ("The war was over. Everyone thought so.", "war", "thought"),
    ("Picture a world without cars. Streets are silent. Children play.", "Children", "Picture"),
    ("In the film, aliens land. The Queen is captured. The army flees.", "army", "film"),
    ("If the dam breaks, the town floods. Shops shut. Trains stop. Crops rot.", "Crops", "If"),
    ("Never do the following:\nLeave the stove on.\nProp the door open.", "Prop", "Never"),
    ("Everyone can vote. Prisoners cannot.", "Prisoners", "Everyone"),
    ("The painting is a Vermeer. That, at any rate, was the dealer's story.", "Vermeer", "story"),
    ("The patient has cancer. A second test ruled this out.", "cancer", "ruled"),
    ("The shop is open all night. I was misinformed.", "open", "misinformed"),
    ("We will cut taxes. We will end crime. These were broken promises.", "taxes", "promises"),
    ("The spokesman was firm. There is no leak. The plant is safe.", "plant", "spokesman"),
    ("The warranty is void in these cases.\n\n- The seal is broken.", "seal", "- The seal"),
    ("The workers will get a raise. It depends on the budget.", "raise", "depends"),
    ("Gold will double by spring. Most analysts at the banks call it absurd.", "Gold", "absurd"),
    ("Anyone may enter. Staff and their close families may not take part.", "enter", "Staff"),
    ('He said : " The vote was rigged . We won by a mile . I stay . "', "We won", "He said"),
]

SHORTENED = {
    "We left the party | because it rained.": ("causal-cause", "We left the party."),
    "She sold the farm | in order to pay the debt.": ("purpose-goal", "She sold the farm."),
    "The river flooded, | forcing the town to close.": ("Result", "The river flooded."),
    "We visited Leeds, | where my aunt lives.": ("elaboration-additional", "We visited Leeds."),
    "The plan, | announced on Friday, | failed.": ("elaboration-attribute", "The plan failed."),
    "Ada Byron, | who studied maths, | was a poet.": ("elaboration", "Ada Byron was a poet."),
    "The Royal Navy | (RN) | has no base.": ("restatement-partial", "The Royal Navy has no base."),
    "Bees can count | [12].": ("explanation-evidence", "Bees can count."),
}
RELATIONS = ["elaboration-additional", "causal-cause", "purpose-goal", "restatement-partial"]
BLANK = spacy.blank("en")


@pytest.fixture(scope="module")
def parsing():
    nlp = spacy_edu.load("fast")
    nlp.add_pipe("rst_parser")
    return nlp


def annotated(marked, relation, *, nucleus=0, score=None, nlp=BLANK):
    """Give a tree with no sentences, in which all EDUs but the nucleus are satellites.

    Of three EDUs with the first as the nucleus, the first and the last are one unit.
    """
    texts, doc, edus = marked.split(" | "), nlp.make_doc(marked.replace(" | ", " ")), []
    for text in texts:
        start = edus[-1].end_char + 1 if edus else 0
        edus.append(doc.char_span(start, start + len(text)))
    doc.spans["edu"] = edus
    roles = [(NUCLEUS, SPAN) if i == nucleus else (SATELLITE, relation) for i in range(len(edus))]
    nodes = [Node(index, index + 1, *role) for index, role in enumerate(roles)]
    if len(edus) == 3 and not nucleus:
        nodes = [Node(0, 2, NUCLEUS, "same-unit"), *nodes[:2], Node(2, 3, NUCLEUS, "same-unit")]
    tree = DiscourseTree((Node(0, len(edus)), *nodes))
    set_tree(doc.spans["edu"], tree.with_scores({node[:2]: score for node in nodes}))
    return doc._.rst_tree


def summaries(node):
    """Give the distinct summaries at all lengths, by making each one too long in its turn."""
    found, limit = [], len(node.span.text) + 1
    while text := " ".join(unit.text for unit in node.summary(limit)):
        assert len(text) <= limit
        found.append(text)
        limit = len(text) - 1
    return found


@pytest.mark.parametrize("marked", WHOLE_OR_NOTHING)
def test_a_sentence_keeps_what_its_claim_rests_on_whatever_the_tree_says(parsing, marked):
    text = marked.replace(" | ", " ")
    assert summaries(parsing(text)._.rst_tree) == [text]
    for relation in RELATIONS:
        for nucleus in (0, 1):
            assert summaries(annotated(marked, relation, nucleus=nucleus)) == [text]


@pytest.mark.parametrize(("text", "claim", "context"), IN_CONTEXT)
def test_a_sentence_comes_only_with_what_frames_or_retracts_it(parsing, text, claim, context):
    root = parsing(text)._.rst_tree
    for node in [root, *root.children]:
        for summary in summaries(node):
            assert claim not in summary or context in summary


@pytest.mark.parametrize("marked", SHORTENED)
def test_a_satellite_goes_when_tree_score_and_words_agree_and_room_is_short(marked):
    whole, (relation, short) = marked.replace(" | ", " "), SHORTENED[marked]
    assert summaries(annotated(marked, relation)) == [whole, short]
    assert summaries(annotated(marked, relation, score=0.9)) == [whole, short]
    assert summaries(annotated(marked, relation, score=0.3)) == [whole]
    for other in ("contingency-condition", "attribution-positive", "my-relation"):
        assert summaries(annotated(marked, other)) == [whole]


def test_a_unit_has_the_edus_that_are_left(parsing):
    root = parsing("The plan, announced on Friday, failed because the money ran out.")._.rst_tree
    (unit,) = root.summary(4, length=lambda text: len(text.split()))
    assert (str(unit), [edu.text for edu in unit.edus]) == (
        "The plan failed.",
        ["The plan,", "failed"],
    )


def test_a_sentence_that_the_next_refers_to_stays_whole(parsing):
    root = parsing("We left because the roof leaked. It was mended later.")._.rst_tree
    assert not any("We left." in summary for summary in summaries(root))


def test_a_part_of_a_sentence_has_no_summary(parsing):
    root = parsing("The ministry denied that the water is contaminated.")._.rst_tree
    assert [node.summary(999) for node in root.children] == [[], []]


def test_headings_fragments_code_and_rows_are_no_units(parsing):
    text = (
        "# The pump is new.\n\nPhoto: Ann Lee.\n\nThe pump moves water uphill.\n\n"
        "```\nprint('It runs.')\nIt is code.\n```\n\n| part | note |\n|---|---|\n"
        "| seal | It is made of rubber. |\n\nA very old design.\n\n## Care\n\n"
        "- The seal needs oil.\n- spare parts\n\nBecause of the rain.\n\nThe motor is"
    )
    units = parsing(text)._.rst_tree.summary(999)
    assert [unit.text for unit in units] == ["The pump moves water uphill.", "The seal needs oil."]


@pytest.mark.parametrize(
    ("title", "count"), [("Boats, Not Cars", 1), ("What not to do", 0), ("Don'ts", 0), ("Never", 0)]
)
def test_only_a_title_that_warns_keeps_its_section_out(parsing, title, count):
    root = parsing(f"# {title}\n\nTake the ferry across the bay at night.")._.rst_tree
    assert len(root.summary(99)) == count


def test_an_annotators_heading_is_no_part_of_the_next_sentence():
    root = annotated("Harbour news | Two ferries were sold.", "organization-heading", nucleus=1)
    assert summaries(root) == ["Two ferries were sold."]


@pytest.mark.parametrize("relation", ["attribution-positive", "condition"])
def test_the_tree_ties_a_sentence_to_its_source_or_condition(relation):
    marked = "The captain radioed the harbour at dawn from a small boat. | The hull was sound."
    assert "The hull was sound." in summaries(annotated(marked, "background", nucleus=1))
    assert "The hull was sound." not in summaries(annotated(marked, relation, nucleus=1))


def test_an_apostrophe_in_tokenised_text_opens_no_quotation():
    first = "The town 's old ferry was sold to a rich collector on Monday ."
    root = annotated(f"{first} | Lorries now cross the river by the new bridge .", "background")
    assert first in summaries(root)


def test_another_language_keeps_its_sentences_whole():
    marked = "Das Amt bestritt, | dass das Wasser giftig ist."
    root = annotated(marked, "elaboration", nlp=spacy.blank("de"))
    assert summaries(root) == [marked.replace(" | ", " ")]


def test_a_central_sentence_is_chosen_over_an_aside(parsing):
    text = (
        "Lunch was served at noon in the hall of the old school. The council will rebuild the "
        "harbour wall. Storms broke the harbour wall in March. The council has money for the wall."
    )
    assert "harbour wall" in parsing(text)._.rst_tree.summary(45)[0].text


def test_room_that_is_left_is_not_filled_with_a_trifle(parsing):
    first = "The council will rebuild the old harbour wall before the winter storms."
    second = "Fishing boats have had no shelter in the harbour since the spring."
    root = parsing(f"{first}\n\n{second}\n\nWe thank the crew.")._.rst_tree
    assert [len(root.summary(limit)) for limit in (100, 999)] == [1, 3]


@pytest.fixture(scope="module")
def long_root(parsing):
    return parsing(sample_text()[:1500])._.rst_tree


@settings(max_examples=20)
@given(st.integers(0, 900), st.sampled_from([len, lambda text: len(text.split()) ** 1.1]))
def test_a_summary_fits_and_is_made_of_the_texts_sentences_in_order(long_root, limit, length):
    units = long_root.summary(limit, length)
    assert length(" ".join(unit.text for unit in units)) <= limit
    assert units or limit < 40
    starts = [edu.start for unit in units for edu in unit.edus]
    assert starts == sorted(set(starts))
    for unit in units:
        source = " ".join(edu.text for edu in unit.edus)
        assert re.findall(r"\w+", unit.text) == re.findall(r"\w+", source)
        assert unit.text.rstrip("\"'”")[-1] in ".!?"


def test_odd_texts_and_bad_lengths(parsing):
    for case in HARD_INPUTS:
        if root := parsing(case["text"][:300])._.rst_tree:
            assert len(" ".join(unit.text for unit in root.summary(80))) <= 80
    root = parsing("We left. You stayed.")._.rst_tree
    assert len(root.summary(float("inf"))) == 2
    for bad in (-1, "80", float("nan")):
        with pytest.raises(EduError, match="0 or more"):
            root.summary(bad)
