"""The encoder in torch: benepar's constituency parser, with heads for EDU and sentence starts."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel

from .benepar_api import ChartParser, HParams
from .pieces import PieceTokenizer
from .reader import Reading, span_indices
from .weights import EncoderWeights, Floats

WIDTH = 512
HEAD_WIDTH = 256
BENEPAR_SETTINGS = {
    "d_model": WIDTH,
    "d_label_hidden": HEAD_WIDTH,
    "d_tag_hidden": HEAD_WIDTH,
    "use_chars_lstm": False,
    # We attach the encoder ourselves: benepar would download it, and fails under transformers 5.
    "use_pretrained": False,
    "use_encoder": False,
    "predict_tags": True,
    "tag_loss_scale": 1.0,
    "force_root_constituent": True,
}


class WindowNetwork(ChartParser):
    """Encodes a window of words, and scores phrases, tags and boundaries from the same vectors.

    A window may hold several sentences. This is the network that is trained, the `Reader` on a GPU,
    and the reference that the ONNX reader is tested against.
    """

    def __init__(
        self,
        encoder_config: dict[str, Any],
        tokenizer: PieceTokenizer,
        tags: Sequence[str],
        labels: Sequence[str],
        heads: Sequence[str] = ("",),
    ) -> None:
        super().__init__(
            # benepar needs a tagger and a span scorer. Unwanted ones are dropped below.
            tag_vocab={tag: i for i, tag in enumerate(tags or ["X"])},
            label_vocab={label: i for i, label in enumerate(labels or ["", "X"])},
            char_vocab=None,
            hparams=HParams(**BENEPAR_SETTINGS),
        )
        self.encoder_config = encoder_config
        self.tokenizer = tokenizer
        self.tags = list(tags)
        self.labels = list(labels)
        self.heads = list(heads)
        config = AutoConfig.for_model(**encoder_config)
        self.pretrained_model = AutoModel.from_config(config, add_pooling_layer=False)
        self.project_pretrained = nn.Linear(config.hidden_size, WIDTH, bias=False)
        self.f_boundary = nn.Sequential(
            nn.Linear(2 * WIDTH, HEAD_WIDTH),
            nn.LayerNorm(HEAD_WIDTH),
            nn.ReLU(),
            nn.Linear(HEAD_WIDTH, 2 * len(heads)),
        )
        if not labels:
            self.drop_syntax()

    @property
    def device(self) -> torch.device:
        """The device. benepar would ask the span scorer, which this network may have dropped."""
        return self.project_pretrained.weight.device

    def drop_syntax(self) -> None:
        """Remove the tagger and the span scorer, and keep only the boundary heads."""
        for head in {"f_label", "f_tag"} & self._modules.keys():
            delattr(self, head)
        self.tags, self.labels = [], []

    @classmethod
    def from_weights(cls, weights: EncoderWeights) -> "WindowNetwork":
        """Build the network with a stored encoder's weights, ready to run."""
        # Building the layers draws random numbers, which must not disturb the caller's.
        with torch.random.fork_rng(devices=[]):
            names = weights.tags, weights.labels, weights.heads
            network = cls(weights.config, weights.tokenizer, *names)
        for name in network.state_dict():  # one at a time, so that not all are held twice
            network.load_state_dict({name: torch.as_tensor(weights.weight(name))}, strict=False)
        network.eval()
        return network

    def batch(self, windows: Sequence[Sequence[list[int]]]) -> dict[str, torch.Tensor]:
        """Put windows into benepar's batch format. A word's vector will be its last piece's."""
        marked, padding = list(map(self.tokenizer.marked, windows)), self.tokenizer.padding
        all_ids = [torch.tensor(ids) for ids, _ in marked]
        all_positions = [torch.tensor(positions) for _, positions in marked]
        input_ids = pad_sequence(all_ids, batch_first=True, padding_value=padding)
        words_from_tokens = pad_sequence(all_positions, batch_first=True, padding_value=-100)
        return {
            "input_ids": input_ids,
            "attention_mask": (input_ids != padding).long(),
            "words_from_tokens": words_from_tokens,
            "valid_token_mask": words_from_tokens != -100,
        }

    def word_vectors(self, windows: Sequence[Sequence[list[int]]]) -> torch.Tensor:
        """Encode the windows, and project the vectors to the width that the heads read."""
        return self.project_pretrained(self.encoded(windows))

    def encoded(self, windows: Sequence[Sequence[list[int]]]) -> torch.Tensor:
        """Give each window's vectors: one for the start mark, each word and the stop mark."""
        batch = {name: part.to(self.device) for name, part in self.batch(windows).items()}
        pieces = self.pretrained_model(batch["input_ids"], attention_mask=batch["attention_mask"])
        rows = torch.arange(len(windows), device=self.device)[:, None]
        return pieces.last_hidden_state[rows, batch["words_from_tokens"].clamp(min=0)]

    def boundary_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        """Give each word's log-odds of starting an EDU and a sentence, for each head."""
        return self.f_boundary(torch.cat([vectors[..., :-2, :], vectors[..., 1:-1, :]], -1))

    def fenceposts(self, vectors: torch.Tensor) -> torch.Tensor:
        """Give a vector for each fencepost, which is a gap before, between or after the words.

        The vectors have been through the span scorer's first layer. That layer is linear, so it can
        run once for each fencepost instead of once for each span.
        """
        halves = vectors[..., :-1, : WIDTH // 2], vectors[..., 1:, WIDTH // 2 :]
        return torch.cat(halves, -1) @ self.f_label[0].weight.T

    def span_scores(
        self, fenceposts: torch.Tensor, starts: torch.Tensor, ends: torch.Tensor
    ) -> torch.Tensor:
        """Score each phrase label for the spans that run from the fenceposts `starts` to `ends`."""
        spans = fenceposts.index_select(0, ends) - fenceposts.index_select(0, starts)
        return nn.functional.pad(self.f_label[1:](spans + self.f_label[0].bias), (1, 0))

    @torch.no_grad()
    def read(self, window: Sequence[list[int]]) -> Reading:
        encoded = self.encoded([window])[0]
        vectors = self.project_pretrained(encoded)
        parts = [self.boundary_scores(vectors), encoded[1:-1]]
        if self.labels:
            parts += self.f_tag(vectors[1:-1]), self.fenceposts(vectors)
        return Reading(*(part.float().cpu().numpy() for part in parts))

    @torch.no_grad()
    def label_scores(self, fenceposts: Floats) -> Floats:
        arrays = fenceposts, *span_indices(len(fenceposts) - 1)
        return (
            self.span_scores(*(torch.from_numpy(a).to(self.device) for a in arrays))
            .float()
            .cpu()
            .numpy()
        )
