"""The error for mistakes that a user can mend, and the ways to report one."""

import warnings
from collections.abc import Callable, Collection, Sequence
from importlib.util import find_spec
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_TORCH_PACKAGES = ("torch", "transformers", "benepar")


class EduError(ValueError):
    """Bad input, a bad setting or a damaged model. The message says what to do."""

    __module__ = "spacy_edu"  # for pickles, as data/pickling.py does for the other public classes


class EduWarning(UserWarning):
    """Part of the input or of the settings was passed over."""

    __module__ = "spacy_edu"


def raise_fault(error: EduError) -> None:
    """Raise a bad record's error. This is the default handler, unless the user asks to go on."""
    raise error


def require_choice(setting: str, value: object, choices: Collection[str]) -> str:
    """Give a setting's value if it is one of the choices, or raise an error that lists them."""
    if not isinstance(value, str) or value not in choices:
        *others, last = (f'"{choice}"' for choice in choices)
        listed = f"{', '.join(others)} or {last}" if others else last
        raise EduError(f"{setting} must be {listed}, got {value!r}.")
    return value


def some_of(names: Sequence[object], most: int = 5) -> str:
    """Join the first few names of a list, for a message."""
    return ", ".join(map(str, names[:most])) + " and others" * (len(names) > most)


def warn(message: str) -> None:
    """Issue an EduWarning."""
    warnings.warn(message, EduWarning, stacklevel=3)


def outcome(function: Callable[[Item], Result], item: Item) -> Result | Exception:
    """Call the function, and give its result or its error. One bad item so never stops a batch."""
    try:
        return function(item)
    except Exception as error:
        return error


def result_of(found: Result | Exception) -> Result:
    """Give the result that `outcome` returned, or raise it if it is an error."""
    if isinstance(found, Exception):
        raise found
    return found


def require_torch(purpose: str) -> None:
    """Raise an error that says what to install, if torch, transformers or benepar is missing."""
    if missing := [name for name in _TORCH_PACKAGES if find_spec(name) is None]:
        raise EduError(
            f"{purpose} needs {' and '.join(missing)}. Run: pip install torch transformers "
            "benepar==0.2.0"
        )
