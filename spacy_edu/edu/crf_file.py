"""Reads the exact weights from a CRFsuite model file. python-crfsuite gives them only rounded.

CRFsuite follows the offsets in a file without checking them, and a damaged file can crash it. So
this module also checks the offsets that only CRFsuite uses.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from .chain import Transitions

# Magic and size; the counts of labels and attributes; where each of the five parts starts.
_HEADER = struct.Struct("<4sI12x7I")
_CHUNK = struct.Struct("<4sII")  # name, size, count
_FEATURE = np.dtype([("kind", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])
_NAMES = struct.Struct("<4sI4x4sII")  # name, size, byte order, count, where the index is
_HASH_TABLES = 256
_STATE = 0
_HEAVIEST_TRANSITION = 100.0  # with a larger one, odds could overflow
_BROKEN = "it is no whole CRFsuite model of the labels B and C"


def read_weights(data: bytes) -> tuple[dict[str, float], Transitions]:
    """Give what each feature adds to the log-odds of B, and the transition weights.

    Raises ValueError if the data is damaged.
    """
    try:
        magic, size, label_count, attribute_count, *starts = _HEADER.unpack_from(data)
        features_at, labels_at, attributes_at, of_labels_at, of_attributes_at = starts
        label_names, attributes = _names(data, labels_at), _names(data, attributes_at)
        _require((magic, size, sorted(label_names)) == (b"lCRF", len(data), ["B", "C"]))
        _require((label_count, attribute_count) == (2, len(attributes)))
        count = _CHUNK.unpack_from(data, features_at)[2]
        features = np.frombuffer(data, _FEATURE, count, features_at + _CHUNK.size)
        _check_references(data, of_labels_at, label_count, len(features))
        _check_references(data, of_attributes_at, attribute_count, len(features))

        labels = np.array([name == "B" for name in label_names], int)
        states, steps = features[features["kind"] == _STATE], features[features["kind"] != _STATE]
        weights, transitions = np.zeros((len(attributes), 2)), np.zeros((2, 2))
        weights[states["source"], labels[states["label"]]] = states["weight"]
        transitions[labels[steps["source"]], labels[steps["label"]]] = steps["weight"]
    except (struct.error, IndexError) as error:
        raise ValueError(_BROKEN) from error
    _require((np.abs(transitions) < _HEAVIEST_TRANSITION).all() and (np.abs(weights) < 1e9).all())
    (c_to_c, c_to_b), (b_to_c, b_to_b) = transitions.tolist()
    log_odds = (weights[:, 1] - weights[:, 0]).tolist()
    return dict(zip(attributes, log_odds, strict=True)), ((c_to_c, c_to_b), (b_to_c, b_to_b))


def _names(data: bytes, start: int) -> list[str]:
    """Read a table of strings, in the order of their ids.

    Each record holds an id, a size, and the string's bytes with a closing NUL.
    """
    name, size, byte_order, count, index = _NAMES.unpack_from(data, start)
    _require((name, byte_order) == (b"CQDB", b"qSDb") and start + size <= len(data) and index)
    records = np.frombuffer(data, "<u4", count, start + index).astype(np.int64)
    _require((_numbers_at(data, start + records) == np.arange(count)).all())
    tables = np.frombuffer(data, "<u4", 2 * _HASH_TABLES, start + _NAMES.size).reshape(-1, 2)
    _require((tables[:, 1] // 2).sum() == count)
    slots = [np.frombuffer(data, "<u4", 2 * n, start + at)[1::2] for at, n in tables.tolist() if n]
    # A search ends at an empty slot, and every other slot leads to a record.
    _require(
        not any(table.all() for table in slots) and ((tables[:, 0] > 0) == (tables[:, 1] > 0)).all()
    )
    _require(np.isin(np.concatenate([[0], *slots]), np.append(records, 0)).all())
    return [data[first : data.index(0, first)].decode() for first in (start + records + 8).tolist()]


def _check_references(data: bytes, start: int, count: int, feature_count: int) -> None:
    """Check that each label or attribute lists at most two features, and that these exist."""
    lists = np.frombuffer(data, "<u4", count, start + _CHUNK.size).astype(np.int64)
    lengths = _numbers_at(data, lists)
    _require((lengths <= 2).all())
    for place in (1, 2):
        _require((_numbers_at(data, lists[lengths >= place] + 4 * place) < feature_count).all())


def _numbers_at(data: bytes, offsets: NDArray[np.int64]) -> NDArray[np.uint32]:
    return np.frombuffer(data, np.uint8)[offsets[:, None] + np.arange(4)].view("<u4")[:, 0]


def _require(is_sound: object) -> None:
    if not is_sound:
        raise ValueError(_BROKEN)
