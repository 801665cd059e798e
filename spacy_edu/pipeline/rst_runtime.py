"""A discourse parser's model and settings, for plain documents."""

import threading
from dataclasses import dataclass, replace

from spacy.language import Language

from ..data.document import Document
from ..data.languages import ANY_LANGUAGE, ENGLISH
from ..errors import EduError, require_choice
from ..layout.choice import LAYOUTS
from ..models.rst_model import RstModel, load_discourse_parser
from ..rst.parser import DiscourseParser
from ..rst.units import Unit, units_of
from ..spacy_doc.tokenising import with_tokens

_LOADING = threading.Lock()


@dataclass(frozen=True)
class RstSettings:
    model: str = "default"
    encoder_path: str | None = None
    layout: str = "auto"

    def __post_init__(self) -> None:
        require_choice("layout", self.layout, LAYOUTS)


class RstRuntime:
    """Loads its model on first use, unless it is given one."""

    def __init__(self, settings: RstSettings, language: str, model: RstModel | None = None) -> None:
        if language not in (ENGLISH, ANY_LANGUAGE):
            raise EduError(
                f"The discourse parser is for English only, and the language here is {language!r}. "
                "For that language, only segmenting is possible."
            )
        self.settings, self.given = settings, model

    @property
    def model(self) -> RstModel:
        self.given = self.given or RstModel.named(self.settings.model)
        return self.given

    def load(self) -> DiscourseParser:
        with _LOADING:
            return load_discourse_parser(self.model, self.settings.encoder_path)

    def units(self, document: Document) -> list[Unit]:
        return units_of(document, LAYOUTS[self.settings.layout])

    def parsed(self, nlp: Language, document: Document) -> Document:
        """The document with a new tree over its EDUs. `nlp` makes its words, if it has none."""
        return replace(document, rst_tree=self.load()(self.units(with_tokens(nlp, document))))
