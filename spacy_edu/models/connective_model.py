"""A connective finder's model: its files, and the stage that is built from them."""

from dataclasses import dataclass, field

import numpy as np
import safetensors.numpy

from ..connectives.candidates import Lexicon
from ..connectives.network import ConnectiveNetwork, weight_shapes
from ..connectives.stage import ConnectiveStage, ConnectiveTagger
from ..data.ancestry import Ancestry
from ..encoding.backends import load_onnx_reader
from ..encoding.encoder import Encoder
from ..errors import EduError, require_choice
from ..storage.model_files import ModelFiles, as_json
from .model import UNNAMED

FINDER_SETTINGS, _WEIGHTS = "connectives.json", "connectives.safetensors"
# A change to the network, its inputs or its decoding needs a new name.
_DESIGN = "slots.v1"


@dataclass(frozen=True)
class ConnectiveModel:
    """A connective finder as it is stored: an encoder, and the tagger that reads its vectors.

    ancestry: all that both learnt from.
    stored: the files, which are saved again as they are.
    name: what the user called it. It is not stored.
    """

    encoder: Encoder
    tagger: ConnectiveTagger
    language: str
    ancestry: Ancestry
    stored: ModelFiles = field(repr=False)
    name: str = UNNAMED

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "ConnectiveModel":
        """Check and read a connective finder's files."""
        language, encoder = finder_language(stored), Encoder.from_files(stored)
        lists = dict.fromkeys(("phrases", "words", "senses"), list)
        settings = stored.json(FINDER_SETTINGS, design=str, pairs=dict, ancestry=dict, **lists)
        with stored.reading(FINDER_SETTINGS):
            require_choice("design", settings["design"], [_DESIGN])
            phrases = [tuple(str(phrase).split(" ")) for phrase in settings["phrases"]]
            lexicon, senses = (
                Lexicon(phrases, settings["words"]),
                list(map(str, settings["senses"])),
            )
            pairs = {first: list(seconds) for first, seconds in settings["pairs"].items()}
            ancestry = encoder.ancestry | Ancestry.from_record(settings["ancestry"])
        with stored.reading(_WEIGHTS, safetensors.SafetensorError) as data:
            weights = {n: w.astype(np.float32) for n, w in safetensors.numpy.load(data).items()}
            shapes = weight_shapes(encoder.settings["config"]["hidden_size"], lexicon, len(senses))
            if {name: weight.shape for name, weight in weights.items()} != shapes:
                raise ValueError(f"its weights do not fit {FINDER_SETTINGS}")
        tagger = ConnectiveTagger(lexicon, senses, ConnectiveNetwork(weights), pairs)
        return cls(encoder, tagger, language, ancestry, stored)

    @classmethod
    def of_trained(
        cls, encoder: Encoder, tagger: ConnectiveTagger, language: str, ancestry: Ancestry
    ) -> "ConnectiveModel":
        """Make the model of a newly trained tagger. `ancestry` is what the tagger learnt from."""
        settings = {
            "design": _DESIGN,
            "language": language,
            "senses": tagger.senses,
            "phrases": list(map(" ".join, tagger.lexicon.phrases)),
            "pairs": tagger.pairs,
            "words": tagger.lexicon.words,
            "ancestry": ancestry.as_record(),
        }
        halved = {name: w.astype(np.float16) for name, w in tagger.network.weights.items()}
        files = {FINDER_SETTINGS: as_json(settings), _WEIGHTS: safetensors.numpy.save(halved)}
        return cls.from_files(ModelFiles({**encoder.to_files().files, **files}))

    def stage(self) -> ConnectiveStage:
        """Build the stage. Its encoder is loaded only when a document comes without vectors."""
        return ConnectiveStage(
            self.tagger, self.encoder, lambda: load_onnx_reader(self.encoder, None)
        )


def finder_language(stored: ModelFiles) -> str:
    """Read the language that a connective finder is for."""
    if FINDER_SETTINGS not in stored.files:
        raise EduError(
            f"{stored.place} holds no connective finder. Name a saved pipeline that has one."
        )
    return str(stored.json(FINDER_SETTINGS, language=str)["language"])
