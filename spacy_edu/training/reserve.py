"""The slice of train that no encoder learns from, so that the CRFs can weigh encoders fairly."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

RESERVED_SHARE = 0.15


def genre(name: str) -> str:
    """The middle of a name such as GUM_news_iodine."""
    parts = name.split("_")
    return parts[1] if len(parts) > 2 else "all"


def reserved_names(names: Iterable[str], share: float = RESERVED_SHARE) -> set[str]:
    """About this share of each genre's documents, chosen by their names alone."""
    by_genre = defaultdict(list)
    for name in sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest()):
        by_genre[genre(name)].append(name)
    return {
        name
        for members in by_genre.values()
        for name in members[: max(1, round(len(members) * share))]
    }
