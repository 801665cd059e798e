"""Reads single rows of a large table from a safetensors file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..storage.tensor_ranges import tensor_ranges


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
