"""Says which language each document of a run is in."""

import re
from dataclasses import dataclass, replace

from ..data.detecting import DETECTED, language_identifier
from ..data.document import Document
from ..data.fields import LANGUAGE, without_clashes
from ..data.languages import ANY_LANGUAGE
from ..errors import EduError
from ..spacy_doc.blank import language_code
from .findings import Failure, Reply

_CODE = re.compile(r"[A-Za-z]{2,3}([-_.][\w.-]{1,30})?")


@dataclass(frozen=True)
class LanguageSource:
    """Where each document's language comes from.

    lang: a code, "auto" to find it from the text, or None for the model's language.
    column: the field that names it. `lang` then serves the records that leave the field empty.
    """

    lang: str | None
    column: str | None = None

    def __post_init__(self) -> None:
        if self.lang == DETECTED:
            language_identifier()  # a missing extra should fail now

    @property
    def of_job(self) -> str:
        """The value for a `Job`'s language."""
        is_mixed = self.column is not None or self.lang == DETECTED
        return DETECTED if is_mixed else language_code(self.lang or ANY_LANGUAGE)

    def named_by(self, document: Document) -> str | None:
        """Give the language that a record names, or None to leave it to the engine."""
        if self.column is None:
            return None
        named = document.fields.get(self.column)
        if isinstance(named, str) and _CODE.fullmatch(named.strip()):
            return named.strip()
        if self.lang is None or str(named or "").strip():
            found = f"holds {named!r:.40}" if self.column in document.fields else "is missing"
            raise EduError(
                f"{document.place or document.name}: the field {self.column!r} {found}, and "
                "should hold a code such as de or pt-BR. For the records that have none, pass "
                f"--lang with a code or {DETECTED}."
            )
        return None if self.lang == DETECTED else self.lang

    def recorded_on(self, document: Document, reply: Reply) -> Document:
        """Add the language that a reply found to the document's fields, if languages are mixed."""
        if self.of_job != DETECTED or isinstance(reply, Failure):
            return document
        fields = document.fields
        if fields.get(LANGUAGE) != reply.language:
            fields = without_clashes(fields, [LANGUAGE]) | {LANGUAGE: reply.language}
        return replace(document, language=reply.language, fields=fields)
