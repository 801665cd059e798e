"""The settings of an encoder's training, and the untrained network that they describe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import srsly
import torch
from safetensors.torch import load_file

from ..encoding.encoder import ARCHITECTURE, Encoder
from ..encoding.hub import WEIGHTS_FILE, pretrained_file
from ..encoding.network import WindowNetwork
from ..encoding.pieces import PieceTokenizer
from ..encoding.rules import ReadingRules
from ..encoding.weights import PRETRAINED, EncoderWeights
from ..errors import EduError
from ..storage.model_files import file_hash
from ..syntax.chart import chart_labels
from .adapter import add_adapters
from .pruning import narrow
from .sentences import TrainingSentence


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
    edu_weight: float = 4.0  # of its loss, beside the chart's and the tagger's 1
    sentence_weight: float = 1.0
    adapter_rank: int = 0  # 0 trains the layers themselves
    frozen_layers: int = 0
    # With adapters: the pretrained weights' products are in int8, where that is faster.
    int8_products: bool = False
    seed: int = 0
    # For a student: passes over the teacher's text, mixed with `epochs` of gold, and then gold.
    taught_epochs: float = 1
    last_gold_epochs: float = 0
    feed_forward_size: int = 0  # 0 keeps the pretrained encoder's
    # Without a chart, the tagger only helps to train the encoder, and is then left out too.
    has_chart: bool = True
    # Where a sentence starts at run time. A student is less overconfident, and needs less.
    sentence_log_odds: float = ReadingRules.sentence_log_odds

    def __post_init__(self) -> None:
        if self.feed_forward_size and (self.adapter_rank or self.frozen_layers):
            raise TypeError("feed_forward_size needs layers with no adapters, and none frozen")

    @property
    def folder(self) -> str | None:
        return self.pretrained if Path(self.pretrained).is_dir() else None

    def file(self, filename: str) -> Path:
        return pretrained_file(self.pretrained, filename, self.folder)

    def adapted_encoder(self) -> dict[str, str] | None:
        """The outside encoder that the trained network will need, if it is only an adapter."""
        if not self.adapter_rank:
            return None
        return {"name": self.pretrained, "sha256": file_hash(self.file(WEIGHTS_FILE))}


def new_network(
    recipe: Recipe, sentences: Sequence[TrainingSentence], start: Encoder | None = None
) -> WindowNetwork:
    """The pretrained encoder under new heads, or under those of a trained one to start from.

    Only what the recipe trains is left unfrozen.
    """
    torch.manual_seed(recipe.seed)
    published = srsly.read_json(recipe.file("config.json"))
    config = {key: published[key] for key in ARCHITECTURE} | {
        "num_hidden_layers": recipe.layers,
        "hidden_dropout_prob": recipe.dropout,
        "attention_probs_dropout_prob": 0.0,  # it would rule out the fast attention kernel
    }
    rules = ReadingRules(sentence_log_odds=float(recipe.sentence_log_odds))
    tokenizer = PieceTokenizer(recipe.file("tokenizer.json").read_text(encoding="utf-8"), rules)
    if start:
        tags, labels = start.settings["tags"], start.settings["labels"]
    else:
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
        frozen_layers = encoder.encoder.layer[: recipe.frozen_layers]
        add_adapters(frozen_layers, 0, is_int8=recipe.int8_products)
        add_adapters(trained_layers, recipe.adapter_rank, is_int8=recipe.int8_products)
    else:
        trained_layers.requires_grad_(True)
    if start:
        _take_weights(network, start, recipe)
    network.f_label.requires_grad_(recipe.has_chart)
    if recipe.feed_forward_size:
        narrow(network, recipe.feed_forward_size, sentences)
    return network


def _take_weights(network: WindowNetwork, start: Encoder, recipe: Recipe) -> None:
    """A shallower network takes the lowest layers."""
    trained = EncoderWeights(start, recipe.folder).trained_weights()
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            if name not in trained or trained[name].shape != parameter.shape:
                raise EduError(
                    f"The encoder to start from has no {name} of this recipe's size. Name one "
                    f"that was trained from {recipe.pretrained}, with the same adapter_rank."
                )
            parameter.data.copy_(torch.tensor(trained[name]))
