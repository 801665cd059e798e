"""Chooses the training documents that are kept from the encoder, and reserved for the CRFs.

An encoder is nearly perfect on its training documents. The CRFs can learn how far to trust it only
on documents that it has not seen.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

RESERVED_SHARE = 0.15


def genre(name: str) -> str:
    """Give the genre in a name such as GUM_news_iodine, or "all" for a name of another form."""
    parts = name.split("_")
    return parts[1] if len(parts) > 2 else "all"


def reserved_names(names: Iterable[str], share: float = RESERVED_SHARE) -> set[str]:
    """Choose about this share of each genre's documents. The choice depends only on the names."""
    by_genre = defaultdict(list)
    for name in sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest()):
        by_genre[genre(name)].append(name)
    return {
        name
        for members in by_genre.values()
        for name in members[: max(1, round(len(members) * share))]
    }
