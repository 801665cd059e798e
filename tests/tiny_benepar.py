"""Trains a tiny constituency parser in the design of benepar_en3, in a benepar folder."""

import io
import json
from types import SimpleNamespace

import nltk
import sentencepiece
import torch
from transformers import AutoTokenizer, T5Config

from spacy_edu.edu.syntax.benepar_models import ExportedBeneparParser

HPARAMS = {
    "use_pretrained": True,
    "pretrained_model": "t5-small",
    "use_chars_lstm": False,
    "use_encoder": True,
    "num_layers": 1,
    "d_model": 64,
    "num_heads": 2,
    "d_kv": 16,
    "d_ff": 64,
    "encoder_max_len": 512,
    "morpho_emb_dropout": 0.0,
    "attention_dropout": 0.0,
    "residual_dropout": 0.0,
    "relu_dropout": 0.0,
    "d_label_hidden": 64,
    "d_tag_hidden": 64,
    "predict_tags": True,
    "tag_loss_scale": 5.0,
    "force_root_constituent": True,
}
# The tree has an NML, which we remove, and a label TINY, which shows that this parser made it.
LEARNT_TREE = (
    "(TOP (S (NP (NML (JJ Small) (NN town)) (NNS shops)) (VP (VBP close) (TINY (IN because) "
    "(S (NP (NNS rents)) (VP (VBP rise))))) (. .)))"
)
LEARNT_TEXT = "Small town shops close because rents rise."
NORMALISED_TREE = (
    "(S (NP (JJ Small) (NN town) (NNS shops)) (VP (VBP close) (TINY (IN because) "
    "(S (NP (NNS rents)) (VP (VBP rise))))) (. .))"
)


def train_tiny_t5(tree_folder, folder):
    """Train the parser until it knows `LEARNT_TREE` by heart, and save it in `folder`."""
    from benepar.decode_chart import ChartDecoder

    folder.mkdir()
    texts = [
        " ".join(nltk.Tree.fromstring(line).leaves())
        for path in sorted(tree_folder.iterdir())
        for line in path.read_text("utf-8").split("\n\n")
    ]
    _save_tokenizer([*texts, LEARNT_TEXT], folder)
    tree = nltk.Tree.fromstring(LEARNT_TREE)
    config = T5Config(vocab_size=200, d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=2)
    config.dropout_rate = 0.0
    config.benepar = {
        "tag_vocab": {tag: i for i, tag in enumerate(sorted({tag for _, tag in tree.pos()}))},
        "label_vocab": ChartDecoder.build_vocab([tree]),
        "char_vocab": None,
        "hparams": HPARAMS,
    }
    config.save_pretrained(folder)

    torch.manual_seed(0)
    parser = ExportedBeneparParser(folder)
    spaces = [True] * (len(tree.leaves()) - 2) + [False, False]
    example = SimpleNamespace(words=tree.leaves(), space_after=spaces, tree=tree, pos=tree.pos)
    ((_, batch),) = parser.encode_and_collate_subbatches([example], subbatch_max_tokens=500)
    optimizer = torch.optim.Adam(parser.parameters(), lr=3e-3)
    for _ in range(80):
        optimizer.zero_grad()
        parser.compute_loss(batch).backward()
        optimizer.step()
    torch.save(parser.state_dict(), folder / "benepar_model.bin")
    return folder


def _save_tokenizer(texts, folder):
    model = io.BytesIO()
    ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=model, vocab_size=200, minloglevel=2, **ids
    )
    (folder / "spiece.model").write_bytes(model.getvalue())
    settings = {"tokenizer_class": "T5Tokenizer", "extra_ids": 0, "model_max_length": 512}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    AutoTokenizer.from_pretrained(folder).save_pretrained(folder)
