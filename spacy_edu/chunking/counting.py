"""Ways to measure a text for the `chunk` command. They can be sent to other processes."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from ..data.spelling import without_lone_surrogates
from ..errors import EduError
from ..storage.model_files import sha256

_FILE = "tokenizer.json"


@dataclass(frozen=True)
class WordCounter:
    """Counts a text's words. Unlike a function, it has the same repr in every process."""

    def __call__(self, text: str) -> int:
        return len(text.split())


@dataclass(frozen=True)
class TokenCounter:
    """Counts another model's tokens. Special tokens count too, as they take room in its input.

    digest: the hash of the tokenizer's file.
    compressed: that file's content, so that a worker on another machine needs no copy of it.
    """

    digest: str
    compressed: bytes = field(repr=False, compare=False)

    @classmethod
    def named(cls, name: str) -> "TokenCounter":
        """Load the tokenizer of a model on the Hugging Face hub, in a folder or in a file."""
        try:
            content = _tokenizer_file(name).read_bytes()
            (counter := cls(sha256(content), zlib.compress(content)))("")
        except Exception as error:  # the tokenizers library raises no narrower one
            cause = str(error).strip().partition("\n")[0][:200]
            raise EduError(
                f"The tokenizer {name!r} cannot be loaded: {cause.rstrip('.')}. Name a model on "
                f"the Hugging Face hub, a folder with a {_FILE}, or that file."
            ) from error
        return counter

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_buffer(zlib.decompress(self.compressed))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer

    def __call__(self, text: str) -> int:
        return len(self._tokenizer.encode(without_lone_surrogates(text)))

    def __reduce__(self) -> tuple[Any, ...]:
        return TokenCounter, (self.digest, self.compressed)


def _tokenizer_file(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_dir():
        return path / _FILE
    if path.exists():
        return path
    from huggingface_hub import hf_hub_download  # slow to import

    return Path(hf_hub_download(name, _FILE))
