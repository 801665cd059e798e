import pytest
from helpers import read_one

import spacy_edu


@pytest.fixture(scope="session")
def fast():
    return spacy_edu.load("fast")


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_one(path, **options)

    return read
