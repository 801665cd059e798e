"""Builds the networks of a model, and from them the stage that runs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..data.ancestry import Ancestry
from ..data.syntax_tree import SyntaxTree
from ..edu.stage import EduFinder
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
from ..rst.stage import RstStage
from .model import Method, Model
from .rst_model import RstModel, load_discourse_parser
from .settings import RstSettings, Settings


@dataclass(frozen=True)
class Hardware:
    """The settings that belong to a machine and not to a model.

    They are the device to run on, and any local folder that holds the pretrained encoder.
    """

    device: str = CPU
    encoder_path: str | None = None


def load_finder(model: Model, settings: Settings, device: str = CPU) -> EduFinder:
    """Build the stage that finds EDUs."""
    analyser = load_syntax_analyser(
        model.encoder,
        benepar_model_in_use(model.benepar_model, settings),
        model.rules,
        model.method,
        Hardware(device, settings.encoder_path),
        gives_evidence=model.segmenter.featuriser.needs_evidence,
        benepar_language=model.benepar_language,
    )
    layout, uses_stored_syntax = settings.layout or model.method.layout, settings.parser == "doc"
    return EduFinder(layout, analyser, model.segmenter, settings.threshold, uses_stored_syntax)


def load_rst_stage(model: RstModel, settings: RstSettings) -> RstStage:
    """Build the stage that gives documents their discourse trees."""
    parser = load_discourse_parser(model, settings.encoder_path)
    return RstStage(parser, settings.layout, settings.keep_tree)


def benepar_model_in_use(recorded: BeneparModel | None, settings: Settings) -> BeneparModel | None:
    """Give the benepar model that the settings name, or else the one that a model `recorded`."""
    name = settings.benepar_name
    if name is None:
        return recorded
    if Path(name).expanduser().is_dir():
        name = str(Path(name).expanduser().resolve())
    return recorded if recorded and recorded.name == name else BeneparModel.named(name)


def ancestry_in_use(model: Model, settings: Settings) -> Ancestry:
    """Give all that a segmenter learnt from. A benepar model that it runs has no record."""
    has_benepar = model.benepar_model or settings.benepar_name
    return model.ancestry | Ancestry.unrecorded(()) if has_benepar else model.ancestry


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
