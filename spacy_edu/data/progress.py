"""Progress bars, for a person at a terminal."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, title: str, **options: Any) -> Any:
    """A bar on standard error, once the work has gone on long enough to wonder about."""
    if not (sys.stderr and sys.stderr.isatty()):  # a log would fill with its updates
        options["disable"] = True
    return tqdm(items, title, **{"delay": 2, "mininterval": 1, **options})
