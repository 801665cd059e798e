"""Measurements of the other systems that we compare ours with."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

from spacy_edu import Document
from spacy_edu.edu.syntax.benepar_models import ExportedBeneparParser
from spacy_edu.models.resolve import load_encoder

from ..timing import word_count
from .ours import sentences_of
from .systems import Figures, System

ROBERTA, T5 = "FacebookAI/roberta-base", "google-t5/t5-small"
XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
AUTHORS_DOCUMENTS = 3
_WINDOW_PIECES, _BATCH_PIECES = 128, 1024
_BENEPAR_EN3 = {
    "use_pretrained": True,
    "use_encoder": True,
    "use_chars_lstm": False,
    "predict_tags": True,
    "d_model": 1024,
    "num_layers": 2,
    "num_heads": 8,
    "d_kv": 64,
    "d_ff": 2048,
    "d_label_hidden": 256,
    "d_tag_hidden": 256,
    "encoder_max_len": 512,
    "tag_loss_scale": 5.0,
    **{f"{part}_dropout": 0.0 for part in ("morpho_emb", "attention", "relu", "residual")},
}


def classifier(documents: Sequence[Document], name: str = ROBERTA) -> System:
    """Give a token classifier in float32. Its head is untrained, as only the speed matters."""
    network = AutoModelForTokenClassification.from_pretrained(name, dtype=torch.float32)
    return _classifying(network.eval(), AutoTokenizer.from_pretrained(name))


def multilingual_classifier(documents: Sequence[Document]) -> System:
    return classifier(documents, XLM_ROBERTA)


def sat(documents: Sequence[Document]) -> System:
    """Give an untrained network in the shape of wtpsplit's sat-1l: one layer of XLM-RoBERTa."""
    config = AutoConfig.from_pretrained(XLM_ROBERTA, num_hidden_layers=1)
    network = AutoModelForTokenClassification.from_config(config)
    return _classifying(network.eval(), AutoTokenizer.from_pretrained(XLM_ROBERTA))


def _classifying(network: torch.nn.Module, tokenizer: Any) -> System:
    """Give a classifier that reads paragraphs in windows without overlap, sorted by length."""

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        windows = [
            [tokenizer.cls_token_id, *ids[i : i + _WINDOW_PIECES], tokenizer.sep_token_id]
            for ids in tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
            for i in range(0, len(ids), _WINDOW_PIECES)
        ]
        windows.sort(key=len, reverse=True)
        while windows:
            count = _BATCH_PIECES // len(windows[0])
            batch, windows = windows[:count], windows[count:]
            network(**tokenizer.pad({"input_ids": batch}, return_tensors="pt")).logits.argmax(-1)

    run(["The first call warms it up."])
    return System(lambda turn: run([part for d in turn for part in d.text.split("\n\n")]))


def benepar(documents: Sequence[Document]) -> System:
    """Give benepar's `parse`, as its spaCy pipe calls it. It is given gold words and sentences."""
    settings = load_encoder("compact").settings
    config = AutoConfig.from_pretrained(T5)
    config.benepar = {
        "tag_vocab": {tag: i for i, tag in enumerate(settings["tags"])},
        "label_vocab": {label: i for i, label in enumerate(settings["labels"])},
        "char_vocab": None,
        "hparams": _BENEPAR_EN3,
    }
    with tempfile.TemporaryDirectory() as folder:
        config.save_pretrained(folder)
        AutoTokenizer.from_pretrained(T5).save_pretrained(folder)
        syntax_parser = ExportedBeneparParser(Path(folder)).eval()

    def parse(document: Document) -> None:
        sentences = [
            [document.text[slice(*word)] for word in sentence]
            for sentence in sentences_of(document)
        ]
        examples = [
            SimpleNamespace(words=words, space_after=[True] * len(words), tree=None)
            for words in sentences
        ]
        syntax_parser.parse(examples, return_compressed=True, subbatch_max_tokens=500)

    parse(Document("", "The first call warms it up ."))
    return System(lambda turn: list(map(parse, turn)))


def authors(documents: Sequence[Document], python: str) -> Figures:
    """Time the segmenter of the paper's authors.

    It pins its dependencies, so it runs in another environment, whose interpreter is `python`.
    """
    chosen = documents[:: max(1, len(documents) // AUTHORS_DOCUMENTS)][:AUTHORS_DOCUMENTS]
    with tempfile.TemporaryDirectory() as folder:
        for number, document in enumerate(chosen):
            Path(folder, f"{number}.txt").write_text(document.text, "utf-8")
        script = Path(__file__).with_name("authors_driver.py")
        subprocess.run([python, script, folder], check=True, stdout=subprocess.DEVNULL)
        elapsed = json.loads(Path(folder, "seconds.json").read_text())
    return {"documents": len(chosen), "speed": word_count(chosen) / elapsed}
