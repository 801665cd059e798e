"""Progress bars, for a person at a terminal."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, title: str, **options: Any) -> Any:
    """Wrap the items in a progress bar on standard error. It appears after two seconds of work."""
    if not (sys.stderr and sys.stderr.isatty()):  # a log would fill with its updates
        options["disable"] = True
    return tqdm(items, title, **{"delay": 2, "mininterval": 1, **options})
