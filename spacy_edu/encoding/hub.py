"""Finding a pretrained encoder's files, on the Hugging Face hub or in a local folder."""

import os
from pathlib import Path

from ..errors import EduError
from ..storage.model_files import file_hash

WEIGHTS_FILE = "model.safetensors"
# Revisions are pinned, as stored models know the weights by hash and a main branch can move.
_REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
}


def pretrained_file(name: str, filename: str, folder: str | None = None) -> Path:
    """Find a file in `folder` if one is given, and else in the hub's cache, or download it."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache  # slow to import

    address, revision = _address(name, filename), _REVISIONS.get(name, "main")
    if folder is not None:
        path = Path(folder).expanduser() / filename
        if not path.is_file():
            raise EduError(f"{path} is missing. Download {address} and save it there.")
        return path
    cached = try_to_load_from_cache(name, filename, revision=revision)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(name, filename, revision=revision))
    # What a failed connection raises differs between the hub client's versions.
    except Exception as error:
        raise EduError(
            f"This model needs the encoder {name}, which could not be downloaded "
            f"({type(error).__name__}). On a machine with a network, fetch {address}, put it in "
            'a folder, and name that folder in the component\'s "encoder_path" setting '
            "(--encoder-path on the command line)."
        ) from error


def checked_weights(name: str, expected_hash: str, folder: str | None) -> Path:
    """Find a pretrained encoder's weights, and check that they have the expected hash."""
    path = pretrained_file(name, WEIGHTS_FILE, folder)
    if file_hash(path) == expected_hash:
        return path
    # The cache's path is only a link, so the user must delete the damaged file that it points to.
    fix = f"Delete {os.path.realpath(path)}, and it is downloaded again."
    if folder is not None:
        fix = f"Download {_address(name, WEIGHTS_FILE)} in its place."
    raise EduError(
        f"{path} is not the {name} that this model was trained on (SHA-256 {expected_hash}). {fix}"
    )


def _address(name: str, filename: str) -> str:
    return f"https://huggingface.co/{name}/resolve/{_REVISIONS.get(name, 'main')}/{filename}"
