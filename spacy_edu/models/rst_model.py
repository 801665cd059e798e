"""A discourse parser's model: its files, and the parser that is built from them."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from ..encoding.encoder import SETTINGS, Encoder
from ..encoding.onnx_graph import Graph, vector_graph
from ..encoding.weights import EncoderWeights, Floats, all_in_floats
from ..errors import EduError, require_choice
from ..rst.binary import BOTH, LEFT, RIGHT
from ..rst.network import Network, numpy_gru
from ..rst.parser import DiscourseParser
from ..rst.search import Label
from ..rst.units import SENTENCE, Unit
from ..storage.folders import packed, read_folder, unpacked
from ..storage.model_files import ModelFiles, as_json, sha256
from .catalogue import SHIPPED

PARSER_SETTINGS, PARSER_WEIGHTS = "parser.json", "parser.safetensors"
# A change to the network, its inputs or its decoding needs a new name.
DESIGN = "top-down.v1"
SHIPPED_PARSERS = ("default", "accurate")


@dataclass(frozen=True)
class RstModel:
    encoder: Encoder
    labels: tuple[Label, ...]
    sha256: str
    stored: ModelFiles = field(compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickled_rst_model, (packed(self.stored),)

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "RstModel":
        if PARSER_SETTINGS not in stored.files:
            raise EduError(
                f"{stored.place} holds no discourse parser. Name a folder that "
                "`spacy-edu train-parser` wrote."
            )
        settings = stored.json(PARSER_SETTINGS, design=str, labels=list)
        with stored.reading(PARSER_SETTINGS):
            require_choice("design", settings["design"], [DESIGN])
            labels = tuple(
                (require_choice("nuclearity", nuclearity, (BOTH, LEFT, RIGHT)), str(relation))
                for nuclearity, relation in settings["labels"]
            )
        digest = sha256("".join(sha256(own) for _, own in sorted(stored.files.items())).encode())
        return cls(Encoder.from_files(stored), labels, digest, stored)

    @classmethod
    def named(cls, name: str) -> "RstModel":
        """A shipped parser, or the one in a folder."""
        folder = SHIPPED / "parsers" / name if name in SHIPPED_PARSERS else Path(name).expanduser()
        if not name or not folder.is_dir():
            choices = ", ".join(f'"{shipped}"' for shipped in SHIPPED_PARSERS)
            raise EduError(f"The parser's model must be {choices} or a folder, got {name!r}.")
        return cls.from_files(read_folder(folder))

    def weights(self) -> dict[str, Floats]:
        with self.stored.reading(PARSER_WEIGHTS, safetensors.SafetensorError) as data:
            return all_in_floats(safetensors.numpy.load(data))


def unpickled_rst_model(data: bytes) -> RstModel:
    return RstModel.from_files(unpacked(data))


def parser_files(encoder: ModelFiles, labels: list[Label], weights: bytes) -> ModelFiles:
    settings = as_json({"design": DESIGN, "labels": labels})
    return ModelFiles({**encoder.files, PARSER_SETTINGS: settings, PARSER_WEIGHTS: weights})


@lru_cache(maxsize=2)
def load_discourse_parser(model: RstModel, encoder_path: str | None) -> DiscourseParser:
    from ..encoding.onnx_reader import GRAPH_ERRORS, WindowSession  # slow to import

    encoder, weights = EncoderWeights(model.encoder, encoder_path), model.weights()
    with model.stored.reading(SETTINGS, *GRAPH_ERRORS):
        session = WindowSession(encoder, vector_graph(Graph(encoder)))
    network = Network(weights, np, partial(numpy_gru, weights))
    parser = DiscourseParser(encoder.tokenizer, lambda own: session(own)[0], network, model.labels)
    # A misfit should show now, and not in the middle of a corpus.
    with model.stored.reading(PARSER_WEIGHTS, *GRAPH_ERRORS):
        parser([Unit(["a"], SENTENCE, 0)] * 3)
    return parser
