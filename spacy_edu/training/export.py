"""Exports our encoder as an ordinary benepar model."""

import io
from pathlib import Path

import srsly
import torch
from transformers import AutoConfig, AutoModel

from ..edu.syntax.benepar_models import BENEPAR_WEIGHTS
from ..encoding.network import BENEPAR_SETTINGS, WindowNetwork
from ..storage.atomic import write_atomically


def export_benepar(network: WindowNetwork, folder: Path) -> None:
    """Write a benepar model folder. Its format has no boundary heads, so they are left out."""
    benepar = {
        "tag_vocab": network.tag_vocab,
        "label_vocab": network.label_vocab,
        "char_vocab": None,
        "hparams": BENEPAR_SETTINGS | {"use_pretrained": True},
    }
    # benepar builds its encoder with a pooler that it never uses, and insists on its weights.
    pooler = AutoModel.from_config(AutoConfig.for_model(**network.encoder_config)).pooler
    weights = {n: w for n, w in network.state_dict().items() if not n.startswith("f_boundary.")}
    for name, weight in pooler.state_dict().items():
        weights[f"pretrained_model.pooler.{name}"] = torch.zeros_like(weight)
    buffer = io.BytesIO()
    torch.save(weights, buffer)
    tokenizer = srsly.json_loads(network.tokenizer.definition)
    settings = {
        "config.json": network.encoder_config | {"benepar": benepar},
        "tokenizer.json": tokenizer | {"padding": None, "truncation": None},
        "tokenizer_config.json": {"model_max_length": 512},
    }
    for filename, content in settings.items():
        write_atomically(folder / filename, srsly.json_dumps(content).encode())
    write_atomically(folder / BENEPAR_WEIGHTS, buffer.getvalue())
