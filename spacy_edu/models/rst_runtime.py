"""Holds a discourse parser's settings and model, and builds the engine's stage from them."""

import threading

from ..data.languages import ANY_LANGUAGE, are_different
from ..errors import EduError
from ..rst.stage import RstStage
from .rst_model import RstModel, load_discourse_parser
from .settings import RstSettings

_LOADING = threading.Lock()


class RstRuntime:
    """Reads the model that the settings name on first use, unless it is given one."""

    language = ANY_LANGUAGE  # for a pickle that has none

    def __init__(self, settings: RstSettings, language: str, model: RstModel | None = None) -> None:
        # Users' pickles hold these attributes by name.
        self.settings, self.language, self.given = settings, language, model

    @property
    def model(self) -> RstModel:
        """The model that was given, or else the one that the settings name."""
        settings = self.settings
        return self.given or self.use(
            RstModel.named(settings.model, self.language, settings.guidelines)
        )

    def use(self, model: RstModel) -> RstModel:
        """Use this model from now on. A model for another language is refused."""
        if are_different(self.language, model.language):
            raise EduError(
                f"The discourse parser {self.settings.model!r} is for the language "
                f"{model.language!r}, and the language here is {self.language!r}. Use "
                f'lang="{model.language}" (--lang {model.language}), or else the parser '
                '"multilingual".'
            )
        self.given = model
        return model

    def stage(self) -> RstStage:
        """Give the stage that parses documents. Its networks are built on the first call."""
        with _LOADING:
            parser = load_discourse_parser(self.model, self.settings.encoder_path)
        return RstStage(parser, self.settings.layout, self.settings.keep_tree)
