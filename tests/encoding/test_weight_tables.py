"""Rows that are read from a safetensors file are those of the table."""

import numpy as np
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from spacy_edu.encoding.weights import TableInFile


@given(st.lists(st.integers(0, 6)), st.sampled_from([np.float16, np.float32]))
def test_any_rows_are_the_tables(tmp_path_factory, ids, dtype):
    path = tmp_path_factory.mktemp("table") / "model.safetensors"
    table = np.arange(21, dtype=dtype).reshape(7, 3)
    safetensors.numpy.save_file({"a": np.ones(5), "table": table, "z": np.ones(2, np.int8)}, path)
    rows = TableInFile(path, "table", table[:1])(ids)
    assert rows.dtype == np.float32 and rows.tolist() == table[ids].tolist()
