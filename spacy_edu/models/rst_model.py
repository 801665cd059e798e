"""A discourse parser's model: its files, and the parser that is built from them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np
import safetensors.numpy

from ..data.ancestry import Ancestry
from ..data.languages import ANY_LANGUAGE
from ..encoding.encoder import SETTINGS, Encoder
from ..encoding.onnx_graph import Graph, vector_graph
from ..encoding.pieces import PieceTokenizer
from ..encoding.weights import EncoderWeights, Floats, all_in_floats
from ..errors import EduError, require_choice
from ..rst.binary import BOTH, LEFT, RIGHT
from ..rst.confidence import Calibration
from ..rst.network import Network, numpy_gru
from ..rst.parser import DiscourseParser
from ..rst.search import Label
from ..rst.units import SENTENCE, Unit
from ..storage.model_files import ModelFiles, as_json, fields_of, sha256
from .model import UNNAMED

PARSER_SETTINGS, PARSER_WEIGHTS = "parser.json", "parser.safetensors"
# A change to the network, its inputs or its decoding needs a new name.
DESIGN = "top-down.v1"
# The pickles of releases 0.2 and 0.3 call this name. released/stand_ins.py explains.
unpickled_rst_model = bytes


@dataclass(frozen=True)
class RstModel:
    """A discourse parser as it is stored: an encoder, and the weights of the layers above it.

    labels: the nuclearity and the relation that each label output stands for.
    language: the language that it is for. A parser that recorded none is taken for any.
    guidelines: the treebank that it follows, if it is a member of a family.
    sha256: a hash of all the files.
    stored: the files, which are saved again as they are.
    name: what the user called it. It is not stored.
    calibration: the correction of its nodes' scores, if one was fitted.
    """

    encoder: Encoder
    labels: tuple[Label, ...]
    language: str
    guidelines: str | None
    sha256: str
    stored: ModelFiles = field(compare=False, repr=False)
    name: str = field(default=UNNAMED, compare=False)
    calibration: Calibration | None = None

    @property
    def ancestry(self) -> Ancestry:
        """All that it learnt from. Its encoder is trained with it, and so holds the record."""
        return self.encoder.ancestry

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "RstModel":
        """Check and read a discourse parser's files."""
        language, guidelines = parser_language_and_guidelines(stored)
        settings = stored.json(PARSER_SETTINGS, design=str, labels=list)
        with stored.reading(PARSER_SETTINGS) as data:
            fitted = json.loads(data).get("calibration")
            calibration = None if fitted is None else _checked_calibration(fitted)
            require_choice("design", settings["design"], [DESIGN])
            labels = tuple(
                (require_choice("nuclearity", nuclearity, (BOTH, LEFT, RIGHT)), str(relation))
                for nuclearity, relation in settings["labels"]
            )
        hashes = (sha256(content) for _, content in sorted(stored.files.items()))
        digest = sha256("".join(hashes).encode())
        return cls(
            Encoder.from_files(stored),
            labels,
            language,
            guidelines,
            digest,
            stored,
            UNNAMED,
            calibration,
        )

    def for_language(self, language: str) -> "RstModel":
        """Give this parser with another language on record."""
        return self._with_settings(language=language)

    def calibrated(self, calibration: Calibration) -> "RstModel":
        """Give this parser with another correction of its scores."""
        return self._with_settings(calibration=calibration._asdict())

    def _with_settings(self, **changes: object) -> "RstModel":
        settings = json.loads(self.stored.files[PARSER_SETTINGS]) | changes
        files = {**self.stored.files, PARSER_SETTINGS: as_json(settings)}
        return self.from_files(replace(self.stored, files=files))

    def weights(self) -> dict[str, Floats]:
        """Give the weights above the encoder, as floats."""
        with self.stored.reading(PARSER_WEIGHTS, safetensors.SafetensorError) as data:
            return all_in_floats(safetensors.numpy.load(data))


def _checked_calibration(record: dict[str, float]) -> Calibration:
    calibration = Calibration(**{name: float(value) for name, value in dict(record).items()})
    if not np.isfinite(calibration).all():
        raise ValueError("its calibration must be finite")
    return calibration


def parser_language_and_guidelines(stored: ModelFiles) -> tuple[str, str | None]:
    """Read the language that a discourse parser is for, and the treebank that it follows."""
    if PARSER_SETTINGS not in stored.files:
        raise EduError(
            f"{stored.place} holds no discourse parser. Name a folder that "
            "`spacy-edu train-parser` wrote."
        )
    with stored.reading(PARSER_SETTINGS) as data:
        recorded = {"language": ANY_LANGUAGE, "guidelines": None} | json.loads(data)
        language, guidelines = fields_of(recorded, language=str, guidelines=str | None).values()
    return language, guidelines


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
    parser = DiscourseParser(
        *_running_encoder(model.encoder, encoder_path), network, model.labels, model.calibration
    )
    # Weights of the wrong shape should show now, and not in the middle of a corpus.
    with model.stored.reading(PARSER_WEIGHTS, *GRAPH_ERRORS):
        parser([Unit(["a"], SENTENCE, 0)] * 3)
    return parser
