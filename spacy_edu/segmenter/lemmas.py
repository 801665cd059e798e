"""Lemmas from a table, so that they are the same in training and in a blank pipeline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ..data.spelling import Spelling


def lemma_of(word: str, tag: str, table: Mapping[str, str]) -> str:
    """The table's lemma of a plainly spelt word, or else the word in lower case."""
    form = word.lower()
    return table.get(_key(form, tag), form)


def learn_lemmas(entries: Iterable[tuple[str, str, str]], spelling: Spelling) -> dict[str, str]:
    """From (word, tag, lemma): the commonest lemma of each word, where it is not the word."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, tag, lemma in entries:
        counts[spelling(word).lower(), tag[:1]][spelling(lemma).lower()] += 1
    commonest = {key: lemmas.most_common(1)[0][0] for key, lemmas in sorted(counts.items())}
    return {_key(form, tag): lemma for (form, tag), lemma in commonest.items() if lemma != form}


def _key(form: str, tag: str) -> str:
    """The tag's first letter tells the noun "saw" from the verb."""
    return f"{form} {tag[:1]}"
