"""Holds a discourse parser's settings and model, and builds the engine's stage from them."""

import threading

from ..data.languages import ANY_LANGUAGE, ENGLISH
from ..errors import EduError
from ..rst.stage import RstStage
from .rst_model import RstModel, load_discourse_parser
from .settings import RstSettings

_LOADING = threading.Lock()


class RstRuntime:
    """Reads the model that the settings name on first use, unless it is given one."""

    def __init__(self, settings: RstSettings, language: str, model: RstModel | None = None) -> None:
        if language not in (ENGLISH, ANY_LANGUAGE):
            raise EduError(
                f"The discourse parser is for English only, and the language here is {language!r}. "
                "For that language, only segmenting is possible."
            )
        # Users' pickles hold these two attributes by name.
        self.settings, self.given = settings, model

    @property
    def model(self) -> RstModel:
        """The model that was given, or else the one that the settings name."""
        self.given = self.given or RstModel.named(self.settings.model)
        return self.given

    def stage(self) -> RstStage:
        """Give the stage that parses documents. Its networks are built on the first call."""
        with _LOADING:
            parser = load_discourse_parser(self.model, self.settings.encoder_path)
        return RstStage(parser, self.settings.layout, self.settings.keep_tree)
