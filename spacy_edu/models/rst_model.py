"""A discourse parser's model: its files, and the parser that is built from them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from ..data.languages import ANY_LANGUAGE, ENGLISH
from ..encoding.encoder import SETTINGS, Encoder
from ..encoding.onnx_graph import Graph, vector_graph
from ..encoding.pieces import PieceTokenizer
from ..encoding.weights import EncoderWeights, Floats, all_in_floats
from ..errors import EduError, require_choice
from ..rst.binary import BOTH, LEFT, RIGHT
from ..rst.network import Network, numpy_gru
from ..rst.parser import DiscourseParser
from ..rst.search import Label
from ..rst.units import SENTENCE, Unit
from ..storage.folders import packed, read_folder, unpacked
from ..storage.model_files import ModelFiles, as_json, fields_of, sha256
from .catalogue import MULTILINGUAL, SHIPPED
from .family import Family

PARSER_SETTINGS, PARSER_WEIGHTS = "parser.json", "parser.safetensors"
# A change to the network, its inputs or its decoding needs a new name.
DESIGN = "top-down.v1"
ENGLISH_PARSERS = ("default", "accurate")
SHIPPED_PARSERS = (*ENGLISH_PARSERS, MULTILINGUAL)


@dataclass(frozen=True)
class RstModel:
    """A discourse parser as it is stored: an encoder, and the weights of the layers above it.

    labels: the nuclearity and the relation that each label output stands for.
    language: the language that it is for. A parser that recorded none is taken for any.
    guidelines: the treebank that it follows, if it is a member of a family.
    sha256: a hash of all the files.
    stored: the files, which are saved again as they are.
    """

    encoder: Encoder
    labels: tuple[Label, ...]
    language: str
    guidelines: str | None
    sha256: str
    stored: ModelFiles = field(compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickled_rst_model, (packed(self.stored),)

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "RstModel":
        """Check and read a discourse parser's files."""
        if PARSER_SETTINGS not in stored.files:
            raise EduError(
                f"{stored.place} holds no discourse parser. Name a folder that "
                "`spacy-edu train-parser` wrote."
            )
        settings = stored.json(PARSER_SETTINGS, design=str, labels=list)
        with stored.reading(PARSER_SETTINGS) as data:
            recorded = {"language": ANY_LANGUAGE, "guidelines": None} | json.loads(data)
            language, guidelines = fields_of(recorded, language=str, guidelines=str | None).values()
            require_choice("design", settings["design"], [DESIGN])
            labels = tuple(
                (require_choice("nuclearity", nuclearity, (BOTH, LEFT, RIGHT)), str(relation))
                for nuclearity, relation in settings["labels"]
            )
        hashes = (sha256(content) for _, content in sorted(stored.files.items()))
        digest = sha256("".join(hashes).encode())
        return cls(Encoder.from_files(stored), labels, language, guidelines, digest, stored)

    @classmethod
    def named(
        cls, name: str, language: str = ANY_LANGUAGE, guidelines: str | None = None
    ) -> "RstModel":
        """Read the shipped discourse parser of this name, or else the one in this folder.

        If that is a family, the language and the guidelines choose the member.
        """
        folder = parser_folder(name, language)
        if family := Family.at(folder):
            member, language = family.choose(language, guidelines)
            return cls.from_files(read_folder(folder / member, folder)).for_language(language)
        model = cls.from_files(read_folder(folder))
        if guidelines not in (None, model.guidelines):
            raise EduError(
                f"The discourse parser {name!r} has no guidelines {guidelines!r} to choose. Leave "
                f'that setting out, or use the parser "{MULTILINGUAL}".'
            )
        return model

    def for_language(self, language: str) -> "RstModel":
        """Give this parser with another language on record."""
        settings = json.loads(self.stored.files[PARSER_SETTINGS]) | {"language": language}
        files = {**self.stored.files, PARSER_SETTINGS: as_json(settings)}
        return self.from_files(replace(self.stored, files=files))

    def weights(self) -> dict[str, Floats]:
        """Give the weights above the encoder, as floats."""
        with self.stored.reading(PARSER_WEIGHTS, safetensors.SafetensorError) as data:
            return all_in_floats(safetensors.numpy.load(data))


def unpickled_rst_model(data: bytes) -> RstModel:
    """Rebuild a pickled model. Users' pickles name this function, so it must stay here."""
    return RstModel.from_files(unpacked(data))


def parser_folder(name: str, language: str) -> Path:
    """Find a parser's folder. In any language but English, "default" means "multilingual"."""
    if name == "default" and language not in (ENGLISH, ANY_LANGUAGE):
        name = MULTILINGUAL
    folder = SHIPPED / "parsers" / name if name in SHIPPED_PARSERS else Path(name).expanduser()
    if not name or not folder.is_dir():
        choices = ", ".join(f'"{shipped}"' for shipped in SHIPPED_PARSERS)
        raise EduError(f"The parser's model must be {choices} or a folder, got {name!r}.")
    return folder


def parser_files(
    encoder: ModelFiles,
    labels: Sequence[Label],
    weights: bytes,
    language: str,
    guidelines: str | None = None,
) -> ModelFiles:
    """Put together the files of a newly trained discourse parser."""
    settings = {"design": DESIGN, "labels": labels, "language": language, "guidelines": guidelines}
    return ModelFiles(
        {**encoder.files, PARSER_SETTINGS: as_json(settings), PARSER_WEIGHTS: weights}
    )


# The members of a family have one encoder, and so share it here.
@lru_cache(maxsize=2)
def _running_encoder(
    encoder: Encoder, encoder_path: str | None
) -> tuple[PieceTokenizer, Callable[[Sequence[list[int]]], Floats]]:
    """Give an encoder's tokenizer, and the function from a window to its words' vectors."""
    from ..encoding.onnx_reader import GRAPH_ERRORS, WindowSession  # slow to import

    weights = EncoderWeights(encoder, encoder_path)
    with encoder.stored.reading(SETTINGS, *GRAPH_ERRORS):
        session = WindowSession(weights, vector_graph(Graph(weights)))
    return weights.tokenizer, lambda words: session(words)[0]


@lru_cache(maxsize=8)
def load_discourse_parser(model: RstModel, encoder_path: str | None) -> DiscourseParser:
    """Build the model's networks. `encoder_path` may hold the pretrained encoder that it needs."""
    from ..encoding.onnx_reader import GRAPH_ERRORS

    weights = model.weights()
    network = Network(weights, np, partial(numpy_gru, weights))
    parser = DiscourseParser(*_running_encoder(model.encoder, encoder_path), network, model.labels)
    # Weights of the wrong shape should show now, and not in the middle of a corpus.
    with model.stored.reading(PARSER_WEIGHTS, *GRAPH_ERRORS):
        parser([Unit(["a"], SENTENCE, 0)] * 3)
    return parser
