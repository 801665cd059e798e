"""Building the networks that a model calls for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ..data.syntax_tree import SyntaxTree
from ..encoding.backends import CPU, ONNX, backend_for, load_network, load_onnx_reader
from ..encoding.encoder import Encoder
from ..encoding.rules import ReadingRules
from ..encoding.windows import Stretch
from ..errors import EduError
from ..syntax.analyser import Analyser
from ..syntax.sources import (
    NO_SYNTAX,
    WINDOWS,
    FromWindows,
    FromWords,
    OutsideParser,
    SyntaxSource,
    no_syntax,
)
from .model import Method


@dataclass(frozen=True)
class Hardware:
    """What a machine brings: its device, and its folder with a pretrained encoder, if any."""

    device: str = CPU
    encoder_path: str | None = None


def load_analyser(
    encoder: Encoder | None,
    outside_parser: OutsideParser | None,
    rules: ReadingRules,
    method: Method,
    hardware: Hardware,
    *,
    gives_evidence: bool,
    parser_language: str,
) -> Analyser:
    """An outside parser takes the place of the model's own syntax."""
    reader, on_torch = None, outside_parser is not None
    if encoder and backend_for(encoder, method.backend, hardware.device) == ONNX:
        reader = load_onnx_reader(encoder, hardware.encoder_path)
    elif encoder:
        reader, on_torch = load_network(encoder, hardware.encoder_path, hardware.device), True

    syntax: SyntaxSource
    if outside_parser:
        syntax = outside_parser.load(rules, parser_language, hardware.device)
    elif method.syntax == NO_SYNTAX:
        syntax = no_syntax
    elif encoder is None or reader is None:
        syntax = _missing_parser
    elif not encoder.has_chart:
        raise EduError(
            f'syntax is "{method.syntax}", but the encoder has no chart. Set syntax to '
            f'"{NO_SYNTAX}", as configs/fast.cfg does, or choose another encoder.'
        )
    elif method.syntax == WINDOWS:
        syntax = FromWindows(reader)
    else:
        network = load_network(encoder, hardware.encoder_path, hardware.device)
        from ..syntax.forward import parse_with_network  # imports torch

        syntax, on_torch = FromWords(partial(parse_with_network, network)), True
    always_reads = gives_evidence or isinstance(syntax, FromWindows)
    head = encoder.heads.index(method.guidelines) if encoder else 0
    return Analyser(reader, syntax, rules, always_reads, on_torch, head)


def _missing_parser(words: Sequence[str], stretches: Sequence[Stretch]) -> SyntaxTree:
    raise EduError("This model has no parser of its own. Name one in the parser setting.")
