"""Makes an encoder's training sentences from a corpus that has nothing but words and EDUs."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..data.languages import UNSPACED
from ..data.stops import PAUSES, STOPS, ends_with_stop
from ..edu.syntax.sources import no_syntax
from .crfs import GoldPassage
from .sentences import TrainingSentence

_WIDE = f"[{UNSPACED}\u0e01-\u0e7f\u3041-\u30ff\uff01-\uff5e]"
_NO_SPACE_BEFORE = re.compile(
    rf"[{STOPS}{PAUSES}%)\]}}…»”]+|n't|['’](s|d|m|re|ve|ll)|-\w+|{_WIDE}.*"
)
_NO_SPACE_AFTER = re.compile(rf"[(\[{{«„¿¡]|\w+['’]|.*{_WIDE}")


def usual_spaces(words: Sequence[str]) -> list[bool]:
    """Guess for each word whether running text would have a space after it."""
    spaces, is_quoted = [], False
    for word, following in pairwise([*words, ""]):
        is_quoted ^= word == '"'
        is_inside_quote = is_quoted and '"' in (word, following)
        is_joined = _NO_SPACE_AFTER.fullmatch(word) or _NO_SPACE_BEFORE.fullmatch(following)
        spaces.append(not (is_inside_quote or is_joined))
    return spaces


def sentence_starts(gold: GoldPassage) -> list[int]:
    """Give the words that start a sentence, which must also start an EDU or a paragraph.

    Where the corpus does not mark sentences, an EDU that follows a full stop starts one.
    """
    passage = gold.passage
    starts = {0, *passage.paragraph_starts()}
    for word in gold.edu_starts - {0, len(passage.words)}:
        end, is_given = passage.words[word - 1][1], passage.sentence_starts[word]
        if ends_with_stop(passage.text[max(0, end - 8) : end]) if is_given is None else is_given:
            starts.add(word)
    return sorted(starts)


def untagged_sentences(gold: GoldPassage) -> list[TrainingSentence]:
    """Cut a document into training sentences, which have no tags or constituency trees.

    If the corpus puts a space after every word, the words get the spacing of running text instead.
    """
    passage = gold.passage
    words, paragraphs = passage.spellings(), {0, *passage.paragraph_starts()}
    spaces = [*(end < start for (_, end), (start, _) in pairwise(passage.words)), True]
    if all(spaces):
        spaces = usual_spaces(words)
    return [
        TrainingSentence(
            tuple(words[start:end]),
            tuple(spaces[start:end]),
            no_syntax(words[start:end]),
            tuple(word in gold.edu_starts for word in range(start, end)),
            tuple(word == start for word in range(start, end)),
            start in paragraphs,
        )
        for start, end in pairwise([*sentence_starts(gold), len(words)])
    ]
