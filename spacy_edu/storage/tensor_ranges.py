"""Finds where the tensors lie in a safetensors file, which that library does not tell."""

import json
from typing import BinaryIO


def tensor_ranges(file: BinaryIO) -> dict[str, tuple[int, int]]:
    """Give each tensor's start and end, in bytes from the start of the file."""
    # The format is the header's length in 8 bytes, the header in JSON, and then the tensors.
    header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
    header.pop("__metadata__", None)
    first = file.tell()
    offsets = ((name, *tensor["data_offsets"]) for name, tensor in header.items())
    return {name: (first + start, first + end) for name, start, end in offsets}
