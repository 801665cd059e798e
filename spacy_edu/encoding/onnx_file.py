"""Writes the few messages of ONNX's protobuf format that our graphs need.

The `onnx` package writes the same bytes, but importing it adds a second to every start. The field
numbers are those of onnx.proto.
"""

import struct
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

_IR_VERSION = 8
_OPSETS = {"": 17, "com.microsoft": 1}
_ELEMENT_TYPES = {"float32": 1, "int8": 3, "int64": 7}
_FLOAT, _INT, _INTS = 1, 2, 7
Attribute = float | int | list[int]


def node(
    operator: str, inputs: Sequence[str], output: str, attributes: Mapping[str, Attribute]
) -> bytes:
    """Encode one operation as a field of the graph. The operator may start with its domain."""
    domain, _, name = operator.rpartition(".")
    fields = [*(_field(1, given) for given in inputs), _field(2, output), _field(4, name)]
    fields += [_field(5, _attribute(*attribute)) for attribute in attributes.items()]
    return _field(1, b"".join([*fields, _field(7, domain)]))


def constant(name: str, array: np.ndarray) -> bytes:
    """Encode a named array as a field of the graph."""
    fields = [_field(1, size) for size in array.shape]
    fields += [_field(2, _ELEMENT_TYPES[array.dtype.name]), _field(8, name)]
    content = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return _field(5, b"".join([*fields, _field(9, content)]))


def model(
    graph_fields: Iterable[bytes], inputs: Mapping[str, str], outputs: Sequence[str]
) -> bytes:
    """Encode a whole model. `inputs` gives each input's dtype, and the outputs are float32."""
    fields = [*graph_fields, _field(2, "spacy-edu")]
    fields += [_field(11, _value(*described)) for described in inputs.items()]
    fields += [_field(12, _value(name, "float32")) for name in outputs]
    opsets = (_field(8, _field(1, domain) + _field(2, n)) for domain, n in _OPSETS.items())
    graph_head = _head(7, sum(map(len, fields)))  # so that the weights are copied only once more
    return b"".join([_field(1, _IR_VERSION), *opsets, graph_head, *fields])


def _value(name: str, dtype: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _ELEMENT_TYPES[dtype])))


def _attribute(name: str, value: Attribute) -> bytes:
    if isinstance(value, float):
        content = _varint(2 << 3 | 5) + struct.pack("<f", value) + _field(20, _FLOAT)
    elif isinstance(value, int):
        content = _field(3, value) + _field(20, _INT)
    else:
        content = b"".join(_field(8, number) for number in value) + _field(20, _INTS)
    return _field(1, name) + content


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    content = value.encode() if isinstance(value, str) else value
    return _head(number, len(content)) + content


def _head(number: int, size: int) -> bytes:
    return _varint(number << 3 | 2) + _varint(size)


def _varint(number: int) -> bytes:
    number %= 1 << 64
    groups = [number >> shift & 127 for shift in range(0, number.bit_length() or 1, 7)]
    return bytes([*(group | 128 for group in groups[:-1]), groups[-1]])
