"""Loads and runs ordinary benepar models, such as benepar_en3, under transformers 4 and 5."""

from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

import torch
from transformers import AutoConfig, AutoModel

from ...data.syntax_tree import SyntaxTree
from ...encoding.benepar_api import (
    ChartParser,
    HParams,
    Retokenizer,
    guess_space_after,
    locate_model,
)
from ...encoding.rules import ReadingRules
from ...errors import EduError
from ...storage.model_files import file_hash
from .forward import forward_tree, short_parts

BENEPAR_WEIGHTS = "benepar_model.bin"


def benepar_folder(name: str) -> Path:
    """Find the folder of a benepar model, given the name of a downloaded one or a path."""
    try:
        folder = Path(locate_model(str(Path(name).expanduser())))
    except LookupError:
        example = name if name.startswith("benepar_") else "benepar_en3"
        raise EduError(
            f'parser must be "auto", "builtin", "doc", a benepar model or its folder, and '
            f"{name!r} was not found. To download a model, run: "
            f"python -c \"import benepar; benepar.download('{example}')\""
        ) from None
    for filename in ("config.json", BENEPAR_WEIGHTS):
        if not (folder / filename).is_file():
            raise EduError(
                f"{folder / filename} is missing. Set parser to a folder that benepar "
                "downloaded or exported."
            )
    return folder


def benepar_hash(name: str) -> str:
    return file_hash(benepar_folder(name) / BENEPAR_WEIGHTS)


class ExportedBeneparParser(ChartParser):
    """benepar's `ChartParser`, built from the config in a benepar model's folder.

    benepar's constructor asks the tokenizer for a method that transformers 5 removed, so the
    pretrained parts are attached here instead.
    """

    def __init__(self, folder: Path) -> None:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        settings = config.benepar
        hparams = HParams(**({"force_root_constituent": True} | settings["hparams"]))
        is_pretrained, hparams.use_pretrained = hparams.use_pretrained, False
        vocabularies = (settings[name] for name in ("tag_vocab", "label_vocab", "char_vocab"))
        super().__init__(*vocabularies, hparams)
        if is_pretrained:
            self.retokenizer = Retokenizer(str(folder), retain_start_stop=False)
            self.retokenizer.retain_start_stop = True
            self.retokenizer.start_token_idx, self.retokenizer.stop_token_idx = 0, -1
            self.pretrained_model = AutoModel.from_config(config)
            width = hparams.d_model // 2 if hparams.use_encoder else hparams.d_model
            self.project_pretrained = torch.nn.Linear(config.hidden_size, width, bias=False)

    def tree(self, rules: ReadingRules, words: Sequence[str], language: str = "en") -> SyntaxTree:
        """Parse a sentence. A long one is parsed in parts, whose trees are joined."""
        spellings, sizes = zip(*(self._readable(word, rules) for word in words), strict=True)
        trees = []
        for part in short_parts(words, sizes, rules):
            part_words = list(spellings[part])
            spaces = [*spaces_after(part_words, language)[:-1], False]
            encoded = self.encode(SimpleNamespace(words=part_words, space_after=spaces, tree=None))
            trees.append(forward_tree(self, self.pad_encoded([encoded])))
        return SyntaxTree.joined(trees)

    def _readable(self, word: str, rules: ReadingRules) -> tuple[str, int]:
        """Give a spelling of the word that benepar can read, and its number of pieces.

        benepar crashes on a word that has no pieces, so such a word becomes "?".
        """
        spelling, most = rules.spelling(word).replace("—", "--"), rules.most_pieces_per_word
        if self.pretrained_model is None:
            return spelling or "?", 1
        size = len(self.retokenizer.tokenizer.tokenize(spelling))
        if size > most and len(spelling) > most:
            return self._readable(spelling[:most], rules)
        return (spelling, size) if size else ("?", 1)


def spaces_after(words: list[str], language: str) -> list[bool]:
    """Say whether a space follows each word, as in the training data of benepar's models.

    Chinese has no spaces. Arabic and Hebrew have one after every word.
    """
    if language in ("zh", "ar", "he"):
        return [language != "zh"] * len(words)
    return list(guess_space_after(words))


def load_benepar(name: str) -> ExportedBeneparParser:
    """Load a benepar model. A folder that asks to run its own code is refused."""
    folder = benepar_folder(name)
    for path in folder.glob("*config.json"):
        if b"auto_map" in path.read_bytes():
            raise EduError(f"{path} asks to run code from its folder. Use a plain benepar model.")
    try:
        with torch.random.fork_rng(devices=[]):
            parser = ExportedBeneparParser(folder)
        weights = torch.load(folder / BENEPAR_WEIGHTS, map_location="cpu", weights_only=True)
        # Old checkpoints hold buffers, such as position_ids, that are no longer stored.
        parser.load_state_dict({key: weights[key] for key in parser.state_dict()})
        parser.eval()
        # The first call sets the tokenizer up, which threads must not race to do.
        parser.encode(SimpleNamespace(words=["a"], space_after=[False], tree=None))
    # Three libraries read this folder, and each fails in its own ways.
    except Exception as error:
        raise EduError(
            f"{folder} does not load as a benepar model ({type(error).__name__}: {error}). "
            "Download or export it again."
        ) from error
    return parser
