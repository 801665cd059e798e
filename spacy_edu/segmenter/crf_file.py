"""The exact weights in a CRFsuite model file. python-crfsuite gives them only rounded."""

import struct

import numpy as np

from .chain import Transitions

# Magic, size, type, version; counts of features, labels and attributes; three offsets.
_HEADER = struct.Struct("<4sI4s7I")
_CHUNK = struct.Struct("<4sII")  # name, size, count
_FEATURE = np.dtype([("kind", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])
_NAMES = struct.Struct("<4s5I")  # name, size, flags, byte order, count, offset of the index
_STATE = 0
_HEAVIEST_TRANSITION = 100.0  # with a larger one, odds could overflow


def read_weights(data: bytes) -> tuple[dict[str, float], Transitions]:
    """What each attribute adds to the log-odds of B, and the transitions. Raises ValueError."""
    try:
        magic, size, *_, features_at, labels_at, attributes_at = _HEADER.unpack_from(data)
        if (magic, size) != (b"lCRF", len(data)):
            raise ValueError("it is no whole CRFsuite model")
        labels = np.array([["C", "B"].index(name) for name in _names(data, labels_at)], int)
        attributes = _names(data, attributes_at)
        count = _CHUNK.unpack_from(data, features_at)[2]
        features = np.frombuffer(data, _FEATURE, count, features_at + _CHUNK.size)
        states, steps = features[features["kind"] == _STATE], features[features["kind"] != _STATE]
        weights, transitions = np.zeros((len(attributes), 2)), np.zeros((2, 2))
        weights[states["source"], labels[states["label"]]] = states["weight"]
        transitions[labels[steps["source"]], labels[steps["label"]]] = steps["weight"]
    except (struct.error, IndexError) as error:
        raise ValueError("it is no whole CRFsuite model") from error
    if not ((np.abs(transitions) < _HEAVIEST_TRANSITION).all() and (np.abs(weights) < 1e9).all()):
        raise ValueError("it has impossible weights")
    (c_to_c, c_to_b), (b_to_c, b_to_b) = transitions.tolist()
    log_odds = (weights[:, 1] - weights[:, 0]).tolist()
    return dict(zip(attributes, log_odds, strict=True)), ((c_to_c, c_to_b), (b_to_c, b_to_b))


def _names(data: bytes, start: int) -> list[str]:
    """A string table, by id. Each record is an id, a size, and the bytes with a closing NUL."""
    *_, count, index = _NAMES.unpack_from(data, start)
    records = struct.unpack_from(f"<{count}I", data, start + index)
    firsts = (start + record + 8 for record in records)
    return [data[first : data.index(0, first)].decode() for first in firsts]
