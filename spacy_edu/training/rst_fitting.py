"""The discourse parser's network in torch, and its training from an encoder or another parser."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout

from ..encoding.encoder import Encoder
from ..encoding.network import WindowNetwork
from ..encoding.weights import Floats
from ..errors import EduError
from ..models.rst_model import RstModel, parser_files
from ..rst.binary import RIGHT, Split
from ..rst.network import WIDTH, Network, Scorer, weight_shapes
from ..rst.search import Label
from ..rst.units import windows_of
from .curriculum import interleaved
from .loop import checkpoint_beside, train_network
from .recipe import Recipe, new_network
from .rst_examples import RstExample, labels_in, rst_batches, trained_ancestry
from .saving import network_to_files, weights_file

_DROPOUT, _LABEL_SMOOTHING = 0.25, 0.05
_SPLITS_IN_A_BATCH = 100


@dataclass(frozen=True)
class RstRecipe:
    """The settings of the training: a config's [parser] section, without its start."""

    epochs: float
    learning_rate: float
    head_learning_rate: float = 0.001
    dropout: float = 0.1
    masked_share: float = 0.05
    # How many of the encoder's lowest layers stay as they are. An encoder with adapters ignores it.
    frozen_layers: int = 0
    encoder_path: str | None = None
    # The passes over a teacher's trees, which are spread among those over gold.
    taught_epochs: float = 1


def fit_discourse_parser(
    examples: Sequence[RstExample],
    start: Encoder | RstModel,
    language: str,
    settings: RstRecipe,
    output: Path | None,
    report: Callable[[str], None],
    taught: Sequence[RstExample] = (),
) -> RstModel:
    """Train a discourse parser on `examples`, starting from an encoder or from another parser.

    `taught` are more examples, whose trees a teacher made.

    While it trains, a checkpoint lies beside the folder `output`, so that a stopped run resumes.
    With `output=None` there is no checkpoint. The caller saves the returned model.
    """
    labels = labels_in([*examples, *taught])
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
    rng = Random(recipe.seed)
    batches = interleaved(
        list(rst_batches(examples, recipe.epochs, rng)),
        list(rst_batches(taught, recipe.taught_epochs, rng)),
    )
    with checkpoint_beside(output, recipe, start.sha256, examples, taught) as checkpoint:
        train_network(network, batches, recipe, checkpoint, report, network.loss)
    ancestry = trained_ancestry(encoder, [*examples, *taught])
    files = network_to_files(word_network, encoder.pretrained, (), ancestry)
    return RstModel.from_files(
        parser_files(files, labels, weights_file(network.weights_above_encoder()), language)
    )


class RstNetwork(nn.Module):
    """An encoder and the discourse parser's layers above it, trained together.

    labels: the nuclearity and the relation that each label output stands for.
    masked_share: the share of the words that training hides from the encoder.
    """

    def __init__(
        self, encoder: WindowNetwork, labels: Sequence[Label], masked_share: float
    ) -> None:
        super().__init__()
        self.encoder, self.labels, self._masked_share = encoder, list(labels), masked_share
        self.gru = nn.GRU(WIDTH, WIDTH // 2, bidirectional=True)
        shapes = weight_shapes(encoder.encoder_config["hidden_size"], len(labels))
        self._names = list(shapes)
        self.matrices = nn.ParameterList(_initial(*entry) for entry in shapes.items())

    def weights_above_encoder(self) -> dict[str, torch.Tensor]:
        """Give the weights above the encoder, by the names that they are stored under."""
        matrices = dict(zip(self._names, self.matrices, strict=True))
        return matrices | dict(self.gru.named_parameters("gru"))

    def weights_for(self, treebank: str) -> dict[str, torch.Tensor]:
        """Give the weights that parse this treebank. Here all treebanks get the same."""
        return self.weights_above_encoder()

    def labels_for(self, treebank: str) -> Sequence[Label]:
        return self.labels

    def take_weights(self, weights: Mapping[str, Floats], labels: Sequence[Label]) -> None:
        """Copy in a trained parser's weights. A label that is not in its `labels` starts afresh."""
        shared = [(i, labels.index(name)) for i, name in enumerate(self.labels) if name in labels]
        ours, theirs = ([pair[side] for pair in shared] for side in (0, 1))
        for name, parameter in self.weights_above_encoder().items():
            given = torch.from_numpy(weights[name])
            if name in ("label.out", "label.offset"):
                parameter.data[..., ours] = given[..., theirs]
            else:
                parameter.data.copy_(given)

    def scorer(self, example: RstExample) -> Scorer:
        """Encode an example's EDUs, and give the scorer of its splits."""
        windows = windows_of(example.units, self.encoder.tokenizer)
        encoded = self.encoder.encoded([self._masked(window.pieces) for window in windows])[:, 1:]
        edus = [
            torch.cat([words[0], words[-1], words.mean(0)])
            for window, vectors in zip(windows, encoded, strict=True)
            for words in vectors[: len(window.pieces)].split(window.counts)
        ]
        network = Network(
            self.weights_for(example.treebank),
            torch,
            lambda rows: self.gru(rows)[0],
            lambda rows: dropout(rows, _DROPOUT, self.training),
        )
        return Scorer(network, torch.stack(edus), example.units)

    def _masked(self, words: Sequence[list[int]]) -> list[list[int]]:
        """Hide a random share of the words, while the network trains."""
        are_hidden = (torch.rand(len(words)) < self._masked_share * self.training).tolist()
        mask = [self.encoder.tokenizer.mask]
        return [mask if hides else word for word, hides in zip(words, are_hidden, strict=True)]

    def loss(self, examples: Sequence[RstExample], batch: Sequence[RstExample]) -> torch.Tensor:
        """Give the examples' loss. Every split counts the same, whatever its batch's size."""
        return torch.stack(list(map(self._summed_loss, examples))).sum() / _SPLITS_IN_A_BATCH

    def _summed_loss(self, example: RstExample) -> torch.Tensor:
        """Add up the cross-entropy of each gold span's middle, and that of its label."""
        scorer, splits = self.scorer(example), example.splits
        starts, middles, ends = np.array([split[:3] for split in splits]).T
        counts = ends - starts - 1
        candidates = np.concatenate([np.arange(split.start + 1, split.end) for split in splits])
        scores = scorer.split_scores(starts.repeat(counts), candidates, ends.repeat(counts))
        rows = torch.full((len(splits), int(counts.max())), -torch.inf)
        rows = rows.masked_scatter(
            torch.from_numpy(np.arange(counts.max()) < counts[:, None]), scores
        )
        loss = cross_entropy(rows, torch.from_numpy(middles - starts - 1), reduction="sum")

        hidden = scorer.hidden("label", starts, middles, ends)
        known = self.labels_for(example.treebank)
        labels = torch.tensor([known.index(split[3:]) for split in splits])
        scores = scorer.label_scores(hidden, *np.array(side_heads(splits)).T)
        return loss + cross_entropy(
            scores, labels, reduction="sum", label_smoothing=_LABEL_SMOOTHING
        )


def side_heads(splits: Sequence[Split]) -> list[tuple[int, int]]:
    """Find the most nuclear EDU of each side of each split."""
    heads: dict[tuple[int, int], int] = {}
    sides = {}
    for split in sorted(splits, key=lambda split: split.end - split.start):
        start, middle, end, nuclearity, _ = split
        sides[split] = heads.get((start, middle), start), heads.get((middle, end), middle)
        heads[start, end] = sides[split][nuclearity == RIGHT]
    return [sides[split] for split in splits]


def _initial(name: str, shape: tuple[int, ...]) -> nn.Parameter:
    """Draw a weight's starting values."""
    if name.endswith(("marks", "offset")):
        return nn.Parameter(torch.randn(shape) * 0.05)
    return nn.Parameter(torch.randn(shape) * 0.4 / shape[0] ** 0.5)
