"""Says whether a company may use a model, by what its ancestry records."""

import json
from functools import cache
from pathlib import Path

from ..data.ancestry import UNRECORDED, Ancestry
from ..errors import EduError

# The sources that the project's workflows can train on, and whose terms exclude commercial use.
_GENRES = ("essay", "fiction", "letter", "podcast", "whow")
_PLAIN_TEXTS = frozenset({"web"})
# A CRF records its documents without names, so this file has the fingerprints of those genres'.
_FINGERPRINTS = Path(__file__).with_name("non_commercial_gum.json")


def obstacle_to_commercial_use(ancestry: Ancestry) -> str | None:
    """Say why a model with this ancestry is not for commercial use, or give None if it is.

    A corpus that we do not know is taken to be the user's own, whose terms only the user can judge.
    """
    prefixes = tuple(f"GUM_{genre}_" for genre in _GENRES)
    if ancestry.documents.keys() & _fingerprints() or any(
        name.startswith(prefixes) for name in ancestry.documents.values()
    ):
        return f"it learnt from the GUM corpus's non-commercial genres ({', '.join(_GENRES)})"
    if texts := sorted(ancestry.texts & _PLAIN_TEXTS):
        return f"it learnt from the plain text {texts[0]!r}, whose authors gave no licence"
    if UNRECORDED in ancestry.pretrained | ancestry.texts:
        return "it does not record all that it learnt from, and that may be non-commercial"
    return None


def require_commercial_use(model: str, ancestry: Ancestry) -> None:
    """Refuse a model that is not for commercial use. `model` names it in the error."""
    if obstacle := obstacle_to_commercial_use(ancestry):
        raise EduError(
            f"{model} is not for commercial use, as {obstacle}. commercial_only "
            "(--commercial-only) refuses it. Name a model that the README marks for commercial "
            "use, or one that you trained from such a model."
        )


@cache
def _fingerprints() -> frozenset[str]:
    return frozenset(json.loads(_FINGERPRINTS.read_bytes()))
