"""The settings of an encoder's training, and the untrained network that they describe."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import safetensors.numpy
import srsly
import torch

from ..edu.syntax.chart import chart_labels
from ..encoding.encoder import ARCHITECTURE, TOKENIZER, WEIGHTS, Encoder
from ..encoding.hub import WEIGHTS_FILE, pretrained_file
from ..encoding.network import WindowNetwork
from ..encoding.pieces import PieceTokenizer, spaced_as_given
from ..encoding.rules import (
    ATTACHED_IN_ANY_LANGUAGE,
    SPACED_AS_WRITTEN_IN_ANY_LANGUAGE,
    ReadingRules,
)
from ..encoding.weights import PRETRAINED, EncoderWeights, Floats, prefix_of
from ..errors import EduError
from ..storage.model_files import file_hash
from .adapter import add_adapters, round_frozen_weights
from .damage import DAMAGED_SHARE
from .precision import has_bfloat16
from .sentences import TrainingSentence


@dataclass(frozen=True)
class Recipe:
    """The settings of an encoder's training: the [encoder] section of a file in configs/."""

    pretrained: str  # a name on the hub, or a folder
    layers: int  # how many of its lowest layers are kept
    epochs: float
    learning_rate: float
    head_learning_rate: float
    batch_pieces: int = 500
    dropout: float = 0.1
    masked_share: float = 0.05
    # The share of windows that lose their punctuation, and that are cut as a stream's words are.
    unpunctuated_share: float = DAMAGED_SHARE
    cut_short_share: float = 0.0
    edu_weight: float = 4.0  # in the loss, where phrases and tags each weigh 1
    sentence_weight: float = 1.0
    adapter_rank: int = 0  # 0 trains the layers themselves
    frozen_layers: int = 0
    # Whether to multiply by the frozen weights in int8, where that is faster.
    int8_products: bool = False
    # Whether to multiply in bfloat16, where the processor has it.
    bfloat16: bool = False
    seed: int = 0
    # Below 1, the run stops early, before its rate has fallen far. Averaging makes up for that.
    share_of_steps: float = 1.0
    # A student makes `taught_epochs` passes over the teacher's text, mixed with `epochs` passes
    # over gold. It ends with `last_gold_epochs` passes over gold alone.
    taught_epochs: float = 1
    # After the first pass, it sees only this share of that text: where it disagreed most.
    disputed_share: float = 1.0
    last_gold_epochs: float = 0
    # The passes over the hard cases, which are spread among the others, and an answer's weight.
    hard_case_epochs: float = 0
    hard_case_weight: float = 0.5
    # Whether some documents are kept for the CRFs. A teacher has no CRFs, and so learns from all.
    reserves_documents: bool = True
    # Whether it makes constituency trees. If not, the tagger helps in training and is not saved.
    has_chart: bool = True
    # The threshold for a sentence start at run time. A student is less sure, and needs a lower one.
    sentence_log_odds: float = ReadingRules.sentence_log_odds
    lookahead_words: int = ReadingRules.lookahead_words
    # Whether words are spaced as in any script, for a SentencePiece tokenizer.
    is_multilingual: bool = False
    encoder_path: str | None = None  # a copy of `pretrained`, in place of the hub

    @classmethod
    def continuing(cls, encoder: Encoder, **settings: Any) -> "Recipe":
        """Make a recipe that trains an existing encoder further, without constituency trees."""
        weights = safetensors.numpy.load(encoder.stored.files[WEIGHTS])
        ranks = [len(weight) for name, weight in weights.items() if name.endswith("query.down")]
        layers = encoder.settings["config"]["num_hidden_layers"]
        if ranks:
            settings |= {"adapter_rank": ranks[0], "frozen_layers": layers - len(ranks)}
        return cls(
            encoder.pretrained["name"] if encoder.pretrained else "",
            layers,
            int8_products=True,
            has_chart=False,
            sentence_log_odds=encoder.rules.sentence_log_odds,
            lookahead_words=encoder.rules.lookahead_words,
            **settings,
        )

    @property
    def folder(self) -> str | None:
        """The local folder with the pretrained encoder, or None to use the hub."""
        is_folder = self.pretrained and Path(self.pretrained).is_dir()
        return self.pretrained if is_folder else self.encoder_path

    def file(self, filename: str) -> Path:
        return pretrained_file(self.pretrained, filename, self.folder)

    def adapted_encoder(self) -> dict[str, str] | None:
        """Give the pretrained model's name and hash, if only adapters on it are trained."""
        if not self.adapter_rank:
            return None
        return {"name": self.pretrained, "sha256": file_hash(self.file(WEIGHTS_FILE))}


def new_network(
    recipe: Recipe,
    sentences: Sequence[TrainingSentence],
    start: Encoder | None = None,
    heads: Sequence[str] = ("",),
) -> WindowNetwork:
    """Build the network that a recipe describes, ready for training.

    It starts as the pretrained encoder with new heads, or as the trained encoder `start`. Only
    the weights that the recipe trains are left unfrozen. The tags and phrase labels come from
    `start` or from `sentences`. With neither, the network gets only boundary heads.
    """
    torch.manual_seed(recipe.seed)
    published = start.settings["config"] if start else srsly.read_json(recipe.file("config.json"))
    if recipe.layers > published["num_hidden_layers"]:
        raise EduError(
            f"The recipe has {recipe.layers} layers, and the encoder to start from only "
            f"{published['num_hidden_layers']}. Lower layers, or start from a deeper encoder."
        )
    config = {key: published[key] for key in ARCHITECTURE} | {
        "num_hidden_layers": recipe.layers,
        "hidden_dropout_prob": recipe.dropout,
        "attention_probs_dropout_prob": 0.0,  # it would rule out the fast attention kernel
    }
    heads = start.heads if start else heads
    if start and start.has_chart:
        tags, labels = start.settings["tags"], start.settings["labels"]
    else:
        tags = sorted({tag for sentence in sentences for tag in sentence.tree.tags})
        counts = Counter(label for s in sentences for label in chart_labels(s.tree).values())
        labels = (
            ["", *sorted(label for label, count in counts.items() if count > 1)] if tags else []
        )
    network = WindowNetwork(config, _tokenizer(recipe, start), tags, labels, heads)
    if start and start.pretrained and not recipe.adapter_rank:
        raise EduError("The encoder to start from has adapters. Give the recipe its adapter_rank.")
    start_weights = EncoderWeights(start, recipe.folder).trained_weights() if start else {}
    _load_pretrained(network, recipe, start_weights)
    if labels:
        # Most spans are no phrase, and starting from that saves many steps.
        torch.nn.init.constant_(network.f_label[-1].bias, -6.0)

    encoder = network.pretrained_model
    encoder.requires_grad_(False)
    add_adapters(encoder, recipe.frozen_layers, recipe.adapter_rank, is_int8=recipe.int8_products)
    if not recipe.adapter_rank:
        encoder.encoder.layer[recipe.frozen_layers :].requires_grad_(True)
    if start:
        _take_weights(network, start_weights, recipe)
    if labels:
        network.f_label.requires_grad_(recipe.has_chart)
    if recipe.bfloat16 and has_bfloat16():
        # torch's fused attention has a slow backward pass in bfloat16.
        encoder.set_attn_implementation("eager")
        if recipe.adapter_rank:  # otherwise the frozen weights are saved too
            round_frozen_weights(encoder)
    return network


def _tokenizer(recipe: Recipe, start: Encoder | None) -> PieceTokenizer:
    """Build the piece tokenizer of `start` or of the pretrained model, with the recipe's rules."""
    if start:
        definition, rules = start.stored.files[TOKENIZER].decode(), start.rules
    else:
        definition, rules = recipe.file("tokenizer.json").read_text("utf-8"), ReadingRules()
    if recipe.is_multilingual:
        definition = spaced_as_given(definition)
        rules = replace(rules, attached_words=ATTACHED_IN_ANY_LANGUAGE)
        rules = replace(rules, spaced_as_written=SPACED_AS_WRITTEN_IN_ANY_LANGUAGE)
    rules = replace(rules, sentence_log_odds=float(recipe.sentence_log_odds))
    return PieceTokenizer(definition, replace(rules, lookahead_words=recipe.lookahead_words))


def _load_pretrained(
    network: WindowNetwork, recipe: Recipe, start_weights: Mapping[str, Floats]
) -> None:
    """Load the transformer's weights from `start_weights`, and any others from the hub's file."""
    prefix = f"{prefix_of(network.encoder_config)}."

    def published(name: str) -> torch.Tensor:
        with safetensors.safe_open(recipe.file(WEIGHTS_FILE), "pt") as file:
            return cast(
                torch.Tensor, file.get_tensor(name if name in set(file.keys()) else prefix + name)
            )

    trained = {
        name.removeprefix(PRETRAINED): torch.from_numpy(weight)
        for name, weight in start_weights.items()
    }
    for name, weight in network.pretrained_model.state_dict().items():
        weight.copy_(trained[name] if name in trained else published(name))


def _take_weights(network: WindowNetwork, trained: Mapping[str, Floats], recipe: Recipe) -> None:
    """Copy a trained encoder's adapters and heads. A tagger or chart that it lacks stays new."""
    for name, parameter in network.named_parameters():
        is_adapter = name.endswith((".down", ".up"))
        is_new_head = name.startswith(("f_tag", "f_label")) and name not in trained
        if is_new_head or (name.startswith(PRETRAINED) and not is_adapter):
            continue
        if name not in trained or trained[name].shape != parameter.shape:
            raise EduError(
                f"The encoder to start from has no {name} of this recipe's size. Name one "
                f"that was trained from {recipe.pretrained}, with the same adapter_rank."
            )
        parameter.data.copy_(torch.tensor(trained[name]))
