"""The warning for an English model that is given another language."""

from ..data.languages import ENGLISH, is_plainly_not_english
from ..errors import warn
from ..models.model import Model


class LanguageWatch:
    """Warns of the first text that needs it, and then looks no more."""

    def __init__(self, model: Model) -> None:
        self._is_watching = model.language == ENGLISH

    def __call__(self, text: str) -> None:
        if self._is_watching and is_plainly_not_english(text):
            self._is_watching = False
            warn(
                f"The text {' '.join(text[:200].split())[:40]!r}... is not English, and this "
                "pipeline is, so its units will be poor. Name the language, as in "
                'spacy_edu.load(lang="de"), spacy.blank("de") or --lang de.'
            )
