"""Building the networks that give a model its sentences, constituency trees and evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ..data.syntax_tree import SyntaxTree
from ..edu.syntax.analyser import SyntaxAnalyser
from ..edu.syntax.sources import (
    NO_SYNTAX,
    WINDOWS,
    BeneparModel,
    FromWindows,
    FromWords,
    SyntaxSource,
    no_syntax,
)
from ..encoding.backends import CPU, ONNX, backend_for, load_network, load_onnx_reader
from ..encoding.encoder import Encoder
from ..encoding.rules import ReadingRules
from ..encoding.windows import Stretch
from ..errors import EduError
from .model import Method


@dataclass(frozen=True)
class Hardware:
    """The settings that belong to a machine and not to a model.

    They are the device to run on, and any local folder that holds the pretrained encoder.
    """

    device: str = CPU
    encoder_path: str | None = None


def load_syntax_analyser(
    encoder: Encoder | None,
    benepar_model: BeneparModel | None,
    rules: ReadingRules,
    method: Method,
    hardware: Hardware,
    *,
    gives_evidence: bool,
    benepar_language: str,
) -> SyntaxAnalyser:
    """Load the encoder on the right back end, and choose the source of constituency trees.

    If `benepar_model` is given, it makes the trees in place of the encoder. `gives_evidence` says
    whether the CRFs need the encoder's boundary scores.
    """
    reader, on_torch = None, benepar_model is not None
    if encoder and backend_for(encoder, method.backend, hardware.device) == ONNX:
        reader = load_onnx_reader(encoder, hardware.encoder_path)
    elif encoder:
        reader, on_torch = load_network(encoder, hardware.encoder_path, hardware.device), True

    syntax: SyntaxSource
    if benepar_model:
        syntax = benepar_model.load(rules, benepar_language, hardware.device)
    elif method.syntax == NO_SYNTAX:
        syntax = no_syntax
    elif encoder is None or reader is None:
        syntax = _missing_syntax_parser
    elif not encoder.has_chart:
        raise EduError(
            f'syntax is "{method.syntax}", but the encoder has no chart. Set syntax to '
            f'"{NO_SYNTAX}", as configs/fast.cfg does, or choose another encoder.'
        )
    elif method.syntax == WINDOWS:
        syntax = FromWindows(reader)
    else:
        network = load_network(encoder, hardware.encoder_path, hardware.device)
        from ..edu.syntax.forward import syntax_tree_by_network  # imports torch

        syntax, on_torch = FromWords(partial(syntax_tree_by_network, network)), True
    always_reads = gives_evidence or isinstance(syntax, FromWindows)
    head = encoder.heads.index(method.guidelines) if encoder else 0
    return SyntaxAnalyser(reader, syntax, rules, always_reads, on_torch, head)


def _missing_syntax_parser(words: Sequence[str], stretches: Sequence[Stretch]) -> SyntaxTree:
    raise EduError(
        "This model has no constituency parser. Name a benepar model in the parser setting."
    )
