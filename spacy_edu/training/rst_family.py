"""Trains one discourse parser on several treebanks, and cuts it into a parser for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import torch
from torch import nn

from ..encoding.encoder import Encoder
from ..encoding.network import WindowNetwork
from ..models.rst_model import RstModel, parser_files
from ..rst.network import WIDTH
from ..rst.search import Label
from ..rst.units import GAPS
from .curriculum import interleaved
from .loop import checkpoint_beside, train_network
from .recipe import Recipe, new_network
from .rst_examples import RstExample, labels_in, rst_batches, trained_ancestry
from .rst_fitting import RstNetwork, RstRecipe
from .saving import network_to_files, weights_file


@dataclass(frozen=True)
class Treebank:
    """A treebank's language, its examples, and the number of passes over them in one epoch."""

    language: str
    examples: Sequence[RstExample]
    epochs: float


class FamilyNetwork(RstNetwork):
    """A discourse parser with one encoder and one splitter, and a label head for each treebank.

    A head is the sum of a part that all treebanks share and one of its own, so that a small
    treebank learns from the others that use the same relations. Each treebank also adds a vector
    to every EDU, which tells the splitter whose conventions to follow.
    """

    def __init__(
        self, encoder: WindowNetwork, labels: Mapping[str, Sequence[Label]], masked_share: float
    ) -> None:
        super().__init__(encoder, sorted(set().union(*labels.values())), masked_share)
        self._labels = labels
        shared = self.weights_above_encoder()
        self.own_heads = nn.Parameter(torch.zeros(len(labels), *shared["label.out"].shape))
        self.own_offsets = nn.Parameter(torch.zeros(len(labels), len(self.labels)))
        self.own_vectors = nn.Parameter(torch.zeros(len(labels), WIDTH))

    def labels_for(self, treebank: str) -> Sequence[Label]:
        return self._labels[treebank]

    def weights_for(self, treebank: str) -> dict[str, torch.Tensor]:
        shared, own = self.weights_above_encoder(), list(self._labels).index(treebank)
        columns = [self.labels.index(label) for label in self._labels[treebank]]
        # Every EDU gets exactly one of the first rows of marks: that for the gap before it.
        by_gap, others = shared["marks"][: len(GAPS)], shared["marks"][len(GAPS) :]
        return shared | {
            "marks": torch.cat([by_gap + self.own_vectors[own], others]),
            "label.out": (shared["label.out"] + self.own_heads[own])[:, columns].contiguous(),
            "label.offset": (shared["label.offset"] + self.own_offsets[own])[columns],
        }

    @torch.no_grad()
    def take_members(self, members: Mapping[str, RstModel]) -> None:
        """Copy in a trained family, so that each treebank's weights are those of its member."""
        for member in members.values():
            self.take_weights(member.weights(), member.labels)
        for own, (treebank, labels) in enumerate(self._labels.items()):
            member, ours = members[treebank], self.weights_for(treebank)
            theirs = {name: torch.from_numpy(array) for name, array in member.weights().items()}
            columns = [self.labels.index(label) for label in labels]
            self.own_vectors[own] = (theirs["marks"] - ours["marks"])[0]
            self.own_heads[own][:, columns] = theirs["label.out"] - ours["label.out"]
            self.own_offsets[own][columns] = theirs["label.offset"] - ours["label.offset"]


def fit_parser_family(
    treebanks: Mapping[str, Treebank],
    start: Encoder | Mapping[str, RstModel],
    settings: RstRecipe,
    output: Path,
    report: Callable[[str], None],
) -> dict[str, RstModel]:
    """Train on all the treebanks, and give each treebank's parser. These have the same encoder.

    `start` is an encoder, or the result of an earlier call with the same treebanks. A checkpoint
    lies beside the folder `output` meanwhile.
    """
    encoder = start if isinstance(start, Encoder) else next(iter(start.values())).encoder
    recipe = Recipe.continuing(encoder, **vars(settings))
    word_network = new_network(recipe, [], encoder)
    labels = {name: labels_in(treebank.examples) for name, treebank in treebanks.items()}
    network, rng = FamilyNetwork(word_network, labels, recipe.masked_share), Random(recipe.seed)
    if not isinstance(start, Encoder):
        network.take_members(start)
    by_treebank = []
    for name, treebank in treebanks.items():
        examples = [replace(example, treebank=name) for example in treebank.examples]
        by_treebank.append(list(rst_batches(examples, recipe.epochs * treebank.epochs, rng)))
    with checkpoint_beside(output, recipe, encoder.sha256, treebanks) as checkpoint:
        train_network(network, interleaved(*by_treebank), recipe, checkpoint, report, network.loss)
    ancestry = trained_ancestry(encoder, (e for bank in treebanks.values() for e in bank.examples))
    files = network_to_files(word_network, encoder.pretrained, (), ancestry)
    return {
        name: RstModel.from_files(
            parser_files(
                files, labels[name], weights_file(network.weights_for(name)), bank.language, name
            )
        )
        for name, bank in treebanks.items()
    }
