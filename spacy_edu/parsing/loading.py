"""Builds the analyser that a model and the component's settings call for.

benepar and transformers take seconds to import, and the fast path needs neither.
"""

from functools import lru_cache, partial
from typing import TYPE_CHECKING, TypeVar

from ..encoder import SETTINGS, Encoder, OutsideParser
from ..errors import EduError
from .analyser import Analyser
from .graph import covers
from .onnx_reader import OnnxReader
from .reader import Reader
from .stored import StoredEncoder
from .threads import limit_torch_in_a_worker
from .windows import WINDOW_SIZES

if TYPE_CHECKING:
    from .network import WindowParser
    from .outside import ExportedParser

CPU = "cpu"
AnyReader = TypeVar("AnyReader", bound=Reader)


def load_analyser(
    encoder: Encoder | None,
    outside: OutsideParser | None,
    *,
    gives_evidence: bool,
    encoder_path: str | None,
    device: str,
) -> Analyser:
    parse = _load_outside(outside).to(device).tree if outside else None
    if encoder is None:
        return Analyser(None, parse, gives_evidence, runs_on_torch=True)
    if gives_evidence and device == CPU and covers(encoder.settings["config"]):
        reader = load_fast_reader(encoder, encoder_path)
        return Analyser(reader, parse, gives_evidence, runs_on_torch=parse is not None)
    from .sentences import parse_with_network

    network = load_network(encoder, encoder_path, device)
    if parse is None and not gives_evidence:
        parse = partial(parse_with_network, network)
    return Analyser(network, parse, gives_evidence, runs_on_torch=True)


def _load_outside(outside: OutsideParser) -> "ExportedParser":
    from .outside import benepar_hash, load_benepar

    limit_torch_in_a_worker()
    if benepar_hash(outside.name) != outside.sha256:
        raise EduError(
            f"The parser {outside.name} is not the one that this model was saved with (SHA-256 "
            f"{outside.sha256}). Restore that one, or name another in the parser setting."
        )
    return load_benepar(outside.name)


# Pipelines in one process share these, and nothing changes them once they are loaded.
@lru_cache(maxsize=2)
def load_fast_reader(encoder: Encoder, encoder_path: str | None) -> OnnxReader:
    stored = StoredEncoder(encoder, encoder_path)
    with encoder.contents.reading(SETTINGS):
        return _tried(OnnxReader(stored))


@lru_cache(maxsize=2)
def load_network(encoder: Encoder, encoder_path: str | None, device: str = CPU) -> "WindowParser":
    from .weights import stored_network

    limit_torch_in_a_worker()
    stored = StoredEncoder(encoder, encoder_path)
    with encoder.contents.reading(SETTINGS):
        network = _tried(stored_network(stored))
    return network.to(device)


def _tried(reader: AnyReader) -> AnyReader:
    """Settings that do not fit the weights should show now, not in the middle of a corpus."""
    reading = reader.read([[reader.tokenizer.last_id] * WINDOW_SIZES[-1]])
    sizes = reading.tag_scores.shape[1], reader.label_scores(reading.fenceposts).shape[1]
    if sizes != (len(reader.tags), len(reader.labels)):
        raise ValueError("its tags or labels do not fit the weights")
    return reader
