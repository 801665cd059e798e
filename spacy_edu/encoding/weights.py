"""An encoder's weights as arrays. Large matrices are stored as int8, with a scale for each row."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ..storage.tensor_ranges import tensor_ranges
from .encoder import TOKENIZER, WEIGHTS, Encoder
from .hub import checked_weights
from .pieces import PieceTokenizer

SCALES = ":scales"
PRETRAINED = "pretrained_model."
Floats = NDArray[np.float32]


def quantised(weight: Floats, to_fit: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Round a matrix to int8, and give each row's scale too.

    A row is scaled so that the largest value in the same row of `to_fit` would become 127.
    """
    scales = np.maximum(np.abs(to_fit).max(-1, keepdims=True), 1e-12) / np.float32(127)
    return np.rint(weight / scales).astype(np.int8), scales


def _in_floats(stored: Mapping[str, np.ndarray], name: str) -> Floats:
    weight = stored[name]
    return weight * stored[name + SCALES] if weight.dtype == np.int8 else weight


def all_in_floats(stored: Mapping[str, np.ndarray]) -> dict[str, Floats]:
    """Turn stored weights back into float32."""
    return {name: _in_floats(stored, name) for name in stored if not name.endswith(SCALES)}


def composed(later: Floats, earlier: Floats) -> Floats:
    """Multiply two linear maps into one.

    The product is taken in float64. In float32 its last bits would vary with the number of threads.
    """
    return (later.astype(np.float64) @ earlier).astype(np.float32)


def prefix_of(config: dict[str, Any]) -> str:
    """Give the prefix of the encoder's weights in a hub checkpoint that has a head too."""
    return str(config["model_type"]).removeprefix("xlm-")


class EncoderWeights:
    """Gives an encoder's weights, from its stored file or from the pretrained model's file.

    It gives one weight at a time, so that a large encoder is never in memory twice.
    """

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
            self._stored = safetensors.numpy.load(data)
        self._pretrained = None
        if named := encoder.pretrained:
            self._pretrained = checked_weights(named["name"], named["sha256"], pretrained_folder)

    def weight(self, name: str) -> Floats:
        """Give a weight by its name in a `WindowNetwork`.

        Any adapter is added into the weight here, so that it costs no time when the encoder runs.
        """
        weight = (
            self._stored_weight(name) if name in self._stored else self._pretrained_weight(name)
        )
        layer = name.removesuffix(".weight")
        if f"{layer}.up" in self._stored:
            return weight + composed(*(self._stored_weight(f"{layer}.{n}") for n in ("up", "down")))
        return weight

    def rows_of(self, name: str) -> Callable[[Sequence[int]], Floats]:
        """Give a function that looks up rows of an embedding table.

        A pretrained model's table can be huge, so it stays in its file.
        """
        if name in self._stored:
            whole = self.weight(name)
            return lambda ids: whole[list(ids)]
        file, name_in_file = self._pretrained_entry(name)
        table = file.get_slice(name_in_file)
        if table.get_shape() != [self.config["vocab_size"], self.config["hidden_size"]]:
            raise ValueError("its sizes are not those of the pretrained encoder")
        return TableInFile(str(self._pretrained), name_in_file, table[:1])

    def trained_weights(self) -> dict[str, Floats]:
        """Give the weights in the encoder's stored file, with any adapters still separate."""
        return all_in_floats(self._stored)

    def _stored_weight(self, name: str) -> Floats:
        return _in_floats(self._stored, name)

    def _pretrained_weight(self, name: str) -> Floats:
        file, name_in_file = self._pretrained_entry(name)
        return file.get_tensor(name_in_file).astype(np.float32, copy=False)

    def _pretrained_entry(self, name: str) -> tuple[Any, str]:
        """Open the pretrained model's file, and give it with the weight's name in that file.

        The file is opened anew each time, as its pages leave memory only when the object is
        dropped.
        """
        if self._pretrained is None:
            raise KeyError(name)
        file, name = safetensors.safe_open(self._pretrained, "numpy"), name.removeprefix(PRETRAINED)
        return file, name if name in set(file.keys()) else f"{prefix_of(self.config)}.{name}"


class TableInFile:
    """Gives rows of the tensor `name`, each of the same type and size as `sample_row`.

    The safetensors library maps the file instead. Linux may then count most of the table as the
    process's memory, once for each encoder: 770 MB for XLM-RoBERTa.
    """

    def __init__(self, path: str | Path, name: str, sample_row: np.ndarray) -> None:
        self._path, self._sample_row = Path(path).resolve(), sample_row
        with self._path.open("rb") as file:
            self._start, _ = tensor_ranges(file)[name]

    def __call__(self, ids: Sequence[int]) -> NDArray[np.float32]:
        size, rows = self._sample_row.nbytes, []
        # Threads and forked processes would share the position of a file that stayed open.
        with self._path.open("rb", buffering=0) as file:
            for row in ids:
                file.seek(self._start + int(row) * size)
                rows.append(file.read(size))
        table = np.frombuffer(b"".join(rows), self._sample_row.dtype)
        return table.reshape(len(ids), self._sample_row.size).astype(np.float32)
