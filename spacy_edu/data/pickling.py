"""What keeps a pickle loading in later releases: it names public classes, and has a version."""

from collections.abc import Mapping
from typing import Any, TypeVar

from ..errors import EduError

Class = TypeVar("Class", bound=type)
PICKLE_VERSION = 1


def public(cls: Class) -> Class:
    """Make pickles name a class as `spacy_edu.Name`, so that its module is free to move."""
    cls.__module__ = "spacy_edu"
    return cls


def versioned(state: Mapping[str, Any]) -> dict[str, Any]:
    """Add the version to an object's state, which may hold plain data and public classes only."""
    return {**state, "pickle_version": PICKLE_VERSION}


def is_versioned(state: Any) -> bool:
    """Tell whether `versioned` made this state. Releases up to 0.3 pickled bare attributes."""
    return isinstance(state, Mapping) and "pickle_version" in state


def without_version(state: Mapping[str, Any]) -> dict[str, Any]:
    """Give a pickled state less its version. The state of a later release is refused."""
    rest = dict(state)
    if (version := rest.pop("pickle_version", 0)) > PICKLE_VERSION:
        raise EduError(
            f"This pickle has version {version}, and this spacy-edu reads up to {PICKLE_VERSION}. "
            "Upgrade spacy-edu."
        )
    return rest
