"""Every name that a pickle of a release up to 0.3 may ask for.

A class that still exists stands for itself. Any other keeps its attributes, until the component
that it is part of turns them into today's data.
"""

# ruff: noqa: F401
from typing import Any

from .. import (
    BlockStart,
    Chunk,
    Corpus,
    DiscourseTree,
    Document,
    Edu,
    EduError,
    EduSegmenter,
    EduWarning,
    GuardedTokenizer,
    Node,
    RstParser,
)
from ..chunking.chunker import Chunker
from ..data.document import Origin, Presets
from ..data.languages import ANY_LANGUAGE
from ..data.markup import Markup
from ..data.originals import ConlluSentence, Originals
from ..data.syntax_tree import Constituent, SyntaxTree
from ..models.settings import RstSettings, Settings
from ..pipeline.scorer import score_examples, score_rst_trees
from ..storage.folders import packed
from ..storage.model_files import ModelFiles, as_json


class _Attributes:
    """Holds the attributes of an object that is gone."""


Block = ConlluSentence
Contents = Encoder = FeatureSettings = Featuriser = OutsideParser = _Attributes
Segmenter = WeightTables = _Table = _Attributes
# Format 2 pickled a model as its packed files, which is what a component wants today.
unpickled_model = unpickled_rst_model = bytes


class Crf:
    def __init__(self, data: bytes) -> None:
        self.data = data


class Model:
    """A segmenter as format 1 pickled it."""

    language: str
    segmenter: Any
    encoder: Any
    parser: Any

    def packed(self) -> bytes:
        """Give the files that format 1 would have saved."""
        parser, has_encoder = self.parser and vars(self.parser), self.encoder is not None
        settings = {"language": self.language, "has_encoder": has_encoder, "parser": parser}
        files = {"model.json": as_json(settings)}
        segmenter, prefix = self.segmenter, ""
        while segmenter is not None:
            featuriser = vars(segmenter.featuriser)
            base = featuriser.get("base", featuriser.get("adapted"))
            features = {"features": vars(featuriser["settings"]), "has_base": base is not None}
            files[f"{prefix}segmenter.json"] = as_json(features)
            files[f"{prefix}lemmas.json"] = as_json(dict(featuriser["lemmas"]))
            files[f"{prefix}pass1.crfsuite"] = segmenter.first.data
            if segmenter.second is not None:
                files[f"{prefix}pass2.crfsuite"] = segmenter.second.data
            segmenter, prefix = base, f"{prefix}base."
        if has_encoder:
            files |= self.encoder.contents.files
        return packed(ModelFiles(files, version=1))


class Runtime:
    """A component's settings, its language, and its model's packed files if it had read them."""

    language = ANY_LANGUAGE  # the first discourse parsers had none

    def __init__(self, settings: Any, language: str, model: Model | bytes | None = None) -> None:
        self.settings, self.language = settings, language
        self.given = model.packed() if isinstance(model, Model) else model

    def plain_settings(self) -> dict[str, Any]:
        """Give today's settings. "default" let the language pick, as None does now."""
        settings = vars(self.settings)
        return settings | {"model": None if settings["model"] == "default" else settings["model"]}


RstRuntime = Runtime
