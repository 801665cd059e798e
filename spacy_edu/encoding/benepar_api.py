"""Imports the parts of benepar that we use, and undoes the import's side effects on spaCy."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

__all__ = ["ChartParser", "HParams", "Retokenizer", "guess_space_after", "locate_model"]

_TOKEN_EXTENSIONS = ("labels", "parse_string", "parent")
_EXTENSIONS: list[tuple[Any, str]] = [
    (Doc, "_constituent_data"),
    *((Span, name) for name in (*_TOKEN_EXTENSIONS, "constituents", "children")),
    *((Token, name) for name in _TOKEN_EXTENSIONS),
]


def _token_extension(name: str, token: Token) -> Any:
    """Get benepar's extension of a token, from the span that holds just that token."""
    return token.doc[token.i : token.i + 1]._.get(name)


@contextmanager
def _harmless_extensions() -> Iterator[None]:
    """Repair the spaCy extensions that importing benepar sets.

    The import fails if the user already has an extension of the same name, so those are removed and
    put back. benepar's getters are lambdas, which break `n_process` wherever workers are spawned,
    as on Windows and macOS. They are replaced by functions that can be pickled.
    """
    taken = [
        (o, name, o.remove_extension(name)) for o, name in _EXTENSIONS if o.has_extension(name)
    ]
    try:
        yield
        for name in _TOKEN_EXTENSIONS:
            Token.set_extension(name, getter=partial(_token_extension, name), force=True)
    finally:
        for owner, name, (default, method, getter, setter) in taken:
            parts = {"method": method, "getter": getter, "setter": setter}
            given = {key: part for key, part in parts.items() if part is not None}
            owner.set_extension(name, force=True, **(given or {"default": default}))


with warnings.catch_warnings(), _harmless_extensions():
    warnings.simplefilter("ignore")  # torch-struct warns on import
    from benepar.integrations.downloader import locate_model
    from benepar.nkutil import HParams
    from benepar.parse_chart import ChartParser
    from benepar.ptb_unescape import guess_space_after
    from benepar.retokenization import Retokenizer
