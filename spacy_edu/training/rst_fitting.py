"""Trains a discourse parser, starting from a segmenter's encoder or from another such parser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from ..encoding.encoder import Encoder
from ..errors import EduError
from ..models.rst_model import RstModel, parser_files
from .checkpoints import checkpoint_beside
from .loop import train_network
from .recipe import Recipe, new_network
from .rst_examples import RstExample, labels_in, rst_batches
from .rst_network import RstNetwork
from .saving import network_to_files, weights_file


@dataclass(frozen=True)
class RstRecipe:
    """The settings of the training: a config's [parser] section, without its `encoder`."""

    epochs: float
    learning_rate: float
    head_learning_rate: float = 0.001
    dropout: float = 0.1
    masked_share: float = 0.05
    encoder_path: str | None = None


def fit_discourse_parser(
    examples: Sequence[RstExample],
    start: Encoder | RstModel,
    language: str,
    settings: RstRecipe,
    output: Path | None,
    report: Callable[[str], None],
) -> RstModel:
    """Train a discourse parser on `examples`, starting from an encoder or from another parser.

    While it trains, a checkpoint lies beside the folder `output`, so that a stopped run resumes.
    With `output=None` there is no checkpoint. The caller saves the returned model.
    """
    labels = labels_in(examples)
    if not labels:
        raise EduError(
            "The corpus has no discourse trees. Use rs3, rs4, dis or rsd files with some."
        )
    encoder = start.encoder if isinstance(start, RstModel) else start
    recipe = Recipe.continuing(encoder, **vars(settings))
    word_network = new_network(recipe, [], encoder)
    word_network.drop_syntax()
    network = RstNetwork(word_network, labels, recipe.masked_share)
    if isinstance(start, RstModel):
        network.take_weights(start.weights(), start.labels)
    batches = list(rst_batches(examples, recipe.epochs, Random(recipe.seed)))
    with checkpoint_beside(output, recipe, start.sha256, examples) as checkpoint:
        train_network(network, batches, recipe, checkpoint, report, network.loss)
    files = network_to_files(word_network, encoder.pretrained, ())
    return RstModel.from_files(
        parser_files(files, labels, weights_file(network.weights_above_encoder()), language)
    )
