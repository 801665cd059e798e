"""An encoder's files as arrays. Matrices are stored as int8, with a scale a row."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from .encoder import TOKENIZER, WEIGHTS, Encoder
from .hub import checked_weights
from .pieces import PieceTokenizer

SCALES = ":scales"
PRETRAINED = "pretrained_model."
Floats = NDArray[np.float32]


def quantised(weight: Floats, to_fit: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and for each row the scale at which its largest value in `to_fit` is 127."""
    scales = np.maximum(np.abs(to_fit).max(-1, keepdims=True), 1e-12) / np.float32(127)
    return np.rint(weight / scales).astype(np.int8), scales


def _in_floats(stored: Mapping[str, np.ndarray], name: str) -> Floats:
    weight = stored[name]
    return weight * stored[name + SCALES] if weight.dtype == np.int8 else weight


def all_in_floats(stored: Mapping[str, np.ndarray]) -> dict[str, Floats]:
    return {name: _in_floats(stored, name) for name in stored if not name.endswith(SCALES)}


def composed(later: Floats, earlier: Floats) -> Floats:
    """Two linear maps as one. In float32, its last bits would vary with the number of threads."""
    return (later.astype(np.float64) @ earlier).astype(np.float32)


def prefix_of(config: dict[str, Any]) -> str:
    """What an encoder's weights are called in a checkpoint that has a head too."""
    return str(config["model_type"]).removeprefix("xlm-")


class EncoderWeights:
    """Gives one weight at a time, so that a large encoder is never in memory twice."""

    def __init__(self, encoder: Encoder, pretrained_folder: str | None) -> None:
        settings = encoder.settings
        self.config: dict[str, Any] = settings["config"]
        self.tags: list[str] = settings["tags"]
        self.labels: list[str] = settings["labels"]
        self.heads = encoder.heads
        with encoder.stored.reading(TOKENIZER) as data:
            self.tokenizer = PieceTokenizer(data.decode(), encoder.rules)
            if self.tokenizer.last_id >= self.config["vocab_size"]:
                raise ValueError("it has pieces that the encoder lacks")
        with encoder.stored.reading(WEIGHTS, safetensors.SafetensorError) as data:
            self._own = safetensors.numpy.load(data)
        self._pretrained = None
        if named := encoder.pretrained:
            self._pretrained = checked_weights(named["name"], named["sha256"], pretrained_folder)

    def weight(self, name: str) -> Floats:
        """A weight, by its name in a WindowNetwork. An adapter is folded in, so costs no time."""
        weight = self._own_weight(name) if name in self._own else self._pretrained_weight(name)
        layer = name.removesuffix(".weight")
        if f"{layer}.up" in self._own:
            return weight + composed(*(self._own_weight(f"{layer}.{n}") for n in ("up", "down")))
        return weight

    def rows_of(self, name: str) -> Callable[[Sequence[int]], Floats]:
        """Looks rows up in a table. A pretrained one stays in its file, as it can be huge."""
        if name in self._own:
            whole = self.weight(name)
            return lambda ids: whole[list(ids)]
        file, stored = self._pretrained_entry(name)
        table = file.get_slice(stored)
        if table.get_shape() != [self.config["vocab_size"], self.config["hidden_size"]]:
            raise ValueError("its sizes are not those of the pretrained encoder")
        return lambda ids: np.concatenate([table[i : i + 1] for i in ids], dtype=np.float32)

    def trained_weights(self) -> dict[str, Floats]:
        """Those in the encoder's own file, with any adapters still apart."""
        return all_in_floats(self._own)

    def _own_weight(self, name: str) -> Floats:
        return _in_floats(self._own, name)

    def _pretrained_weight(self, name: str) -> Floats:
        file, stored = self._pretrained_entry(name)
        return file.get_tensor(stored).astype(np.float32, copy=False)

    def _pretrained_entry(self, name: str) -> tuple[Any, str]:
        """The open file, and the name in it. Its pages leave memory with that object."""
        if self._pretrained is None:
            raise KeyError(name)
        file, name = safetensors.safe_open(self._pretrained, "numpy"), name.removeprefix(PRETRAINED)
        return file, name if name in set(file.keys()) else f"{prefix_of(self.config)}.{name}"
