"""The exact weights in a CRFsuite model file. python-crfsuite gives them only rounded."""

import struct
from collections import defaultdict

from .chain import Transitions

# Magic, size, type, version; counts of features, labels and attributes; three offsets.
_HEADER = struct.Struct("<4sI4s7I")
_CHUNK = struct.Struct("<4sII")  # name, size, count
_FEATURE = struct.Struct("<IIId")  # kind, source, label, weight
_NAMES = struct.Struct("<4s5I")  # name, size, flags, byte order, count, offset of the index
_STATE = 0
_HEAVIEST = 100.0


def read_weights(data: bytes) -> tuple[dict[str, float], Transitions]:
    """What each attribute adds to the log-odds of B, and the transitions. Raises ValueError."""
    try:
        magic, size, *_, features_at, labels_at, attributes_at = _HEADER.unpack_from(data)
        if (magic, size) != (b"lCRF", len(data)):
            raise ValueError("it is no whole CRFsuite model")
        is_boundary = [bool(["C", "B"].index(label)) for label in _names(data, labels_at)]
        attributes = _names(data, attributes_at)
        start = features_at + _CHUNK.size
        end = start + _CHUNK.unpack_from(data, features_at)[2] * _FEATURE.size
        weights: dict[str, float] = defaultdict(float)
        steps: dict[tuple[bool, bool], float] = defaultdict(float)
        for kind, source, label, weight in _FEATURE.iter_unpack(data[start:end]):
            if not abs(weight) < _HEAVIEST:
                raise ValueError(f"it has a weight of {weight}")
            if kind == _STATE:
                weights[attributes[source]] += weight if is_boundary[label] else -weight
            else:
                steps[is_boundary[source], is_boundary[label]] = weight
    except (struct.error, IndexError) as error:
        raise ValueError("it is no whole CRFsuite model") from error
    from_c, from_b = ((steps[last, False], steps[last, True]) for last in (False, True))
    return dict(weights), (from_c, from_b)


def _names(data: bytes, start: int) -> list[str]:
    """A string table, by id. Each record is an id, a size, and the bytes with a closing NUL."""
    *_, count, index = _NAMES.unpack_from(data, start)
    records = struct.unpack_from(f"<{count}I", data, start + index)
    firsts = (start + record + 8 for record in records)
    return [data[first : data.index(0, first)].decode() for first in firsts]
