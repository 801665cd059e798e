"""Builds the analyser that a model and the component's settings call for."""

from functools import lru_cache

from ..errors import EduError
from ..model import Encoder, OutsideParser
from .analyser import Analyser
from .network import WindowParser
from .outside import benepar_hash, load_benepar
from .weights import network_from_files


def load_analyser(
    encoder: Encoder | None,
    outside: OutsideParser | None,
    *,
    gives_evidence: bool,
    encoder_path: str | None,
) -> Analyser:
    if outside is not None and benepar_hash(outside.name) != outside.sha256:
        raise EduError(
            f"The parser {outside.name} is not the one that this model was saved with (SHA-256 "
            f"{outside.sha256}). Restore that one, or name another in the parser setting."
        )
    return Analyser(
        load_network(encoder, encoder_path) if encoder else None,
        load_benepar(outside.name) if outside else None,
        gives_evidence,
    )


@lru_cache(maxsize=2)
def load_network(encoder: Encoder, encoder_path: str | None) -> WindowParser:
    """Pipelines in one process share a network, which nothing changes once it is loaded."""
    return network_from_files(encoder.files, encoder_path)
