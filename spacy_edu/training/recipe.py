"""The settings of an encoder's training, and the untrained network that they describe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import srsly
import torch
from safetensors.torch import load_file

from ..encoding.encoder import ARCHITECTURE
from ..encoding.hub import WEIGHTS_FILE, pretrained_file
from ..encoding.network import WindowNetwork
from ..encoding.pieces import PieceTokenizer
from ..encoding.rules import ReadingRules
from ..encoding.weights import PRETRAINED
from ..storage.model_files import file_hash
from ..syntax.chart import chart_labels
from .adapter import add_adapters
from .examples import GoldSentence


@dataclass(frozen=True)
class Recipe:
    """The [encoder] section of a file in configs/."""

    pretrained: str  # a name on the hub, or a folder
    layers: int  # the lowest layers are kept
    epochs: float
    learning_rate: float
    head_learning_rate: float
    batch_pieces: int = 500
    dropout: float = 0.1
    masked_share: float = 0.05
    edu_weight: float = 4.0
    adapter_rank: int = 0  # 0 trains the layers themselves
    frozen_layers: int = 0
    seed: int = 0

    def file(self, filename: str) -> Path:
        folder = self.pretrained if Path(self.pretrained).is_dir() else None
        return pretrained_file(self.pretrained, filename, folder)

    def adapted_encoder(self) -> dict[str, str] | None:
        """The outside encoder that the trained network will need, if it is only an adapter."""
        if not self.adapter_rank:
            return None
        return {"name": self.pretrained, "sha256": file_hash(self.file(WEIGHTS_FILE))}


def new_network(recipe: Recipe, sentences: Sequence[GoldSentence]) -> WindowNetwork:
    """The pretrained encoder under new heads, with only what the recipe trains left unfrozen."""
    torch.manual_seed(recipe.seed)
    published = srsly.read_json(recipe.file("config.json"))
    config = {key: published[key] for key in ARCHITECTURE} | {
        "num_hidden_layers": recipe.layers,
        "hidden_dropout_prob": recipe.dropout,
        "attention_probs_dropout_prob": 0.0,  # it would rule out the fast attention kernel
    }
    tokenizer = PieceTokenizer(
        recipe.file("tokenizer.json").read_text(encoding="utf-8"), ReadingRules()
    )
    tags = sorted({tag for sentence in sentences for tag in sentence.tree.tags})
    counts = Counter(label for s in sentences for label in chart_labels(s.tree).values())
    labels = ["", *sorted(label for label, count in counts.items() if count > 1)]
    network = WindowNetwork(config, tokenizer, tags, labels)
    fresh = network.state_dict()
    pretrained = {
        PRETRAINED + name.removeprefix(f"{published['model_type']}."): weight
        for name, weight in load_file(recipe.file(WEIGHTS_FILE)).items()
    }
    network.load_state_dict(
        {n: pretrained[n] if n.startswith(PRETRAINED) else fresh[n] for n in fresh}
    )
    # Most spans are no phrase, and starting from that saves many steps.
    torch.nn.init.constant_(network.f_label[-1].bias, -6.0)

    encoder = network.pretrained_model
    trained_layers = encoder.encoder.layer[recipe.frozen_layers :]
    encoder.requires_grad_(False)
    if recipe.adapter_rank:
        add_adapters(trained_layers, recipe.adapter_rank)
    else:
        trained_layers.requires_grad_(True)
    return network
