"""Lemmas from a table that the model stores, so that a pipeline needs no lemmatizer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ..data.spelling import Spelling


def lemma_of(word: str, tag: str, table: Mapping[str, str]) -> str:
    """Look up the lemma of a word in normalised spelling. The default is the lower-case word."""
    form = word.lower()
    return table.get(_key(form, tag), form)


def learn_lemmas(entries: Iterable[tuple[str, str, str]], spelling: Spelling) -> dict[str, str]:
    """Build the table from (word, tag, lemma) entries, with each word's commonest lemma.

    Words that are the same as their lemma are left out.
    """
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, tag, lemma in entries:
        counts[spelling(word).lower(), tag[:1]][spelling(lemma).lower()] += 1
    commonest = {key: lemmas.most_common(1)[0][0] for key, lemmas in sorted(counts.items())}
    return {_key(form, tag): lemma for (form, tag), lemma in commonest.items() if lemma != form}


def _key(form: str, tag: str) -> str:
    """Make a word's key in the table. The tag's first letter tells the noun "saw" from the verb."""
    return f"{form} {tag[:1]}"
