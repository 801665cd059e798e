"""The English words that summaries go by, and how a text is cut into words for them."""

import re

_WORD = re.compile(r"[\u3040-\u9fff]|n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|\w+?(?=n['’]t\b)|\w+", re.I)


def words_of(text: str) -> list[str]:
    """List a text's words in lower case. "isn't" gives "is" and "n't"."""
    return _WORD.findall(text.lower().replace("’", "'"))


def word_set(listed: str) -> frozenset[str]:
    """Make a set of the listed words. A word that ends in "+" also gets its regular endings."""
    words = set()
    for entry in listed.split():
        word = entry.rstrip("+")
        words.add(word)
        if entry.endswith("+"):
            stem = word.removesuffix("e")
            words |= {f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing", f"{word}ly"}
            words |= {f"{word}{word[-1]}ed", f"{word}{word[-1]}ing"}
            if word.endswith("y"):
                words |= {f"{word[:-1]}ies", f"{word[:-1]}ied"}
    return frozenset(words)


DETERMINERS = word_set("the a an this that these those my your his her its our their")
PREPOSITIONS = word_set(
    "of in on at by for with from to into onto about as over under between through during before "
    "after against among across around behind beyond near off out up down upon via per toward "
    "towards within without despite like than since until above below along inside outside"
)
CONJUNCTIONS = word_set("and or but nor yet so")
SUBORDINATORS = word_set(
    "because although though whereas while whilst if unless until when whenever where wherever "
    "since whether once provided providing except which who whom whose what how why"
)
MODALS = word_set("can ca cannot could may might must shall should will wo would ought 'll 'd")
PAST_AUXILIARIES = word_set("was were had did")
AUXILIARIES = MODALS | PAST_AUXILIARIES | word_set("is are am has have do does ai 're 've 'm")
THIRD_PERSON = word_set("he him his she her hers it its they them their theirs")
SPEAKERS = word_set("i me my we us our you your")
FUNCTION_WORDS = (
    DETERMINERS | PREPOSITIONS | CONJUNCTIONS | SUBORDINATORS | AUXILIARIES | THIRD_PERSON
) | (
    SPEAKERS
    | word_set(
        "be been being 's not n't no there here then also just very too all some any each both "
        "more most other such only even now well really oh yeah okay um uh"
    )
)
IRREGULAR_PAST = word_set(
    "ate became began bent bit blew bore bought broke brought built burnt came caught chose crept "
    "dealt drank drew drove dug fed fell felt fled flew forbade forgave forgot fought found froze "
    "gave got grew heard held hid hung kept knew laid lay led left lent lit lost made meant met "
    "paid ran rang rode rose said sang sank sat saw sent shone shook shot slept slid sold sought "
    "spent spoke sprang spun stole stood struck stuck swam swept swore swung taught thought threw "
    "told took tore understood undertook went wept withdrew woke won wore wrote"
)

NEGATIONS = word_set(
    "no not n't never none nobody nothing nowhere neither nor cannot without hardly scarcely "
    "barely rarely seldom"
)
CONDITIONS = word_set(
    "if unless except excepting excluding provided providing assuming supposing until till "
    "whether otherwise only solely merely depending subject pending barring"
)
QUANTIFIERS = word_set(
    "all every everyone everybody everything each any anyone anybody anything some many most few "
    "fewer several both either half those always often usually sometimes generally typically "
    "normally mainly mostly partly largely primarily chiefly simply just even almost nearly"
)
COMPARISONS = word_set(
    "than more less least better worse best worst first last same too enough rather instead"
)
HEDGES = word_set(
    "perhaps maybe possible possibly probable probably likely unlikely apparent+ supposed+ "
    "reportedly purported+ ostensibly presumably arguably seem+ appear+ unclear uncertain "
    "unconfirmed unproven unverified potential+ hypothetical+ theory theoretically allegedly"
)
# They present what follows as somebody's words or thoughts.
REPORTS = word_set(
    "say+ said tell+ told claim+ allege+ allegation+ according believe+ belief+ think+ thought "
    "insist+ assert+ argue+ contend+ maintain+ suggest+ suspect+ report+ rumour+ rumor+ accuse+ "
    "testify+ swore wrote write+ warn+ predict+ promise+ fear+ hope+ expect+ assume+ estimate+ "
    "speculate+ boast+ explain+ reckon+ opinion+ view+"
)
# They say that something is untrue or in doubt, or they take it back.
DENIALS = word_set(
    "false+ untrue wrong+ incorrect+ inaccurate mistaken+ mistake+ error+ erroneous+ lie+ lying "
    "myth+ hoax+ fake+ nonsense rubbish bogus baseless unfounded groundless misleading fiction "
    "fictional fabricate+ fabrication+ invented misconception+ fallacy+ misprint+ typo+ joke+ "
    "kidding prank+ dream+ dreamt illusion+ fantasy+ deny+ denial+ refute+ disprove+ disproven "
    "debunk+ dispute+ doubt+ doubtful retract+ retraction+ recant+ withdraw+ withdrew withdrawn "
    "contradict+ discredit+ overturn+ quash+ rescind+ revoke+ correction+ corrected pretend+ "
    "misspoke misread misheard misquoted exaggerate+ exaggeration+ "
    "absurd+ preposterous implausible laughable flawed forged invalid outdated"
)
# They negate or forbid without a word such as "not".
REFUSALS = word_set(
    "refuse+ fail+ avoid+ prevent+ forbid+ forbade forbidden prohibit+ ban+ bar+ reject+ decline+ "
    "oppose+ stop+ cease+ lack+ illegal+ unlawful+ outlaw+ impossible unable cancel+ abandon+ "
    "dismiss+ resist+ discourage+ against"
)
# They ask the reader to take what follows as an assumption or a tale.
SUPPOSITIONS = word_set(
    "suppose supposing imagine+ imaginary assume assuming pretend+ hypothetical+ scenario+ "
    "legend+ folklore superstition+ tale+ parable+ satire conspiracy propaganda"
)


def is_past_verb(word: str) -> bool:
    """Guess whether a word is a verb in the past tense, or a past participle."""
    is_regular = len(word) > 3 and word.endswith("ed") and not word.endswith("eed")
    return is_regular or word in IRREGULAR_PAST or word in PAST_AUXILIARIES
