"""What a text borrows from another script or language does not change its language."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu.data.detecting import detected_language

ENGLISH = [
    *("Let α = 0.05.", "The gap is 5 μm.", "The gap is 5 µm.", "TNF-α levels rose."),
    *("α + β = γ", "ΔG is negative.", "Then ∀x ∈ ℝ, 𝑓(x) ≥ θ.", r"So $\alpha^2 = \beta$ holds."),
    *("Пётр Ильич Чайковский wrote it.", "Tokyo is 東京.", "The word λόγος means reason."),
    *("Antonín Dvořák met José Muñoz.", "We flew to São Paulo.", "She joined ΦΒΚ last year."),
    "The sign said “Η βιβλιοθήκη είναι κλειστή σήμερα” on the door.",
    'He only answered "je ne sais pas ce que vous voulez" and walked away.',
]
FRAMES = {
    "en": "The road was shut because of {} and so we took the train.",
    "de": "Die Straße war wegen {} gesperrt, also nahmen wir den Zug.",
    "fr": "La route était fermée à cause de {} et nous avons pris le train.",
    "ru": "Дорога была закрыта из-за {} и поэтому мы поехали на поезде.",
    "el": "Ο δρόμος ήταν κλειστός λόγω {} και έτσι πήραμε το τρένο.",
    "zh": "因为{}道路被封了，所以我们只好坐火车回家。",
    "ja": "{}のせいで道路が閉鎖されたので、電車で行きました。",
    "hi": "{} के कारण सड़क बंद थी इसलिए हमने रेलगाड़ी ली।",
}
BORROWED = ["α", "5 μm", "Δt ≤ ε", "Σωκράτης", "Толстой", "東京", "Dvořák", "docker build"]
BORROWED += ["“the show must go on”", "«всё будет хорошо»"]


@pytest.mark.parametrize("text", ENGLISH)
def test_short_english_stays_english(text):
    assert detected_language(text) == "en"


@given(st.sampled_from(list(FRAMES)), st.lists(st.sampled_from(BORROWED), max_size=2))
def test_formulas_names_and_quotations_change_no_language(language, borrowed):
    assert detected_language(FRAMES[language].format(", ".join(borrowed))) == language


@pytest.mark.parametrize("opening", ["Sei x = 3.", "Es regnete; wir warteten."])
def test_a_paragraph_with_an_equation_or_a_semicolon_is_no_code(opening):
    assert detected_language(f"{opening} {FRAMES['de'].format('Schnee')}") == "de"


@pytest.mark.parametrize(
    ("text", "language"),
    [("Καλημέρα σας", "el"), ("ΚΛΕΙΣΤΟ ΣΗΜΕΡΑ", "el"), ("「今日は雨が降っています。」", "ja")],
)
def test_a_short_text_in_another_script_keeps_its_language(text, language):
    assert detected_language(text) == language
