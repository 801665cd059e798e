"""The corpus of a run of the experiments, and the stored results that let the run resume."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy_edu import Document, EduError, read
from spacy_edu.encoding.encoder import fingerprint
from spacy_edu.models.resolve import SHIPPED
from spacy_edu.storage.atomic import write_atomically
from spacy_edu.storage.model_files import file_hash

SPLITS = ("train", "dev", "test")
HELD_OUT = SPLITS[1:]
DEFAULT_CONFIG = Path(__file__).parents[2] / "configs" / "default.cfg"
# RST-DT has no dev set, so every tenth training document stands in for one.
_DEV_STRIDE = 10


@dataclass(frozen=True)
class Workspace:
    """The paths of a run's corpus and output, and the discourse parser to use."""

    train: Path
    dev: Path | None
    test: Path
    output: Path
    rst_model: str = "default"

    def documents(self, split: str) -> list[Document]:
        """Read the documents of "train", "dev" or "test"."""
        path = getattr(self, split) or self.train
        documents = [document for document in read(path) if document.text.strip()]
        if self.dev is None and split != "test":
            is_dev = split == "dev"
            documents = [d for i, d in enumerate(documents) if (i % _DEV_STRIDE == 0) == is_dev]
        if not documents:
            raise EduError(f"{path} gives no {split} documents. Add some.")
        return documents

    @cached_property
    def steps(self) -> Path:
        """The folder of finished steps. Another corpus, encoder or version gets another folder."""
        corpus = [path for path in (self.train, self.dev, self.test) if path]
        encoders = sorted(SHIPPED.glob("encoders/*/manifest.json"))
        inputs = file_hash(*corpus, *encoders, DEFAULT_CONFIG)
        return self.output / f"steps-{fingerprint([inputs, version('spacy-edu')])}"

    def stored(self, name: str, make: Callable[[], bytes]) -> bytes:
        """Give a step's stored bytes. `make` is called only if no earlier run finished the step."""
        path = self.steps / name
        if not path.is_file():
            started = time.monotonic()
            write_atomically(path, make())
            print(f"Finished {name} in {time.monotonic() - started:.0f} s", file=sys.stderr)
        return path.read_bytes()

    def step(self, name: str, make: Callable[[], Any]) -> Any:
        """Give a step's stored result, for a result that can be written as JSON."""
        return json.loads(self.stored(f"{name}.json", lambda: json.dumps(make()).encode()))
