"""Counting the tokens of another model, for chunks that must fit it."""

from collections.abc import Callable
from pathlib import Path

from tokenizers import Tokenizer

from ..data.spelling import without_lone_surrogates
from ..errors import EduError

_FILE = "tokenizer.json"


def token_counter(name: str) -> Callable[[str], int]:
    """Special tokens count too, as they take room in that model's input."""
    try:
        tokenizer = Tokenizer.from_file(str(_tokenizer_file(name)))
    except Exception as error:  # the tokenizers library raises no narrower one
        cause = str(error).strip().partition("\n")[0][:200]
        raise EduError(
            f"The tokenizer {name!r} cannot be loaded: {cause.rstrip('.')}. Name a model on the "
            f"Hugging Face hub, a folder with a {_FILE}, or that file."
        ) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: len(tokenizer.encode(without_lone_surrogates(text)))


def _tokenizer_file(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_dir():
        return path / _FILE
    if path.exists():
        return path
    from huggingface_hub import hf_hub_download  # slow to import

    return Path(hf_hub_download(name, _FILE))
