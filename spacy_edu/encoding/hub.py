"""Pretrained encoders from the Hugging Face hub, or from a folder that holds a copy."""

import hashlib
from pathlib import Path

from ..errors import EduError

WEIGHTS_FILE = "model.safetensors"


def pretrained_file(name: str, filename: str, folder: str | None = None) -> Path:
    """The file from `folder` if one is given, else from the hub's cache, else downloaded."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache  # slow to import

    address = f"https://huggingface.co/{name}/resolve/main/{filename}"
    if folder is not None:
        path = Path(folder).expanduser() / filename
        if not path.is_file():
            raise EduError(f"{path} is missing. Download {address} and save it there.")
        return path
    cached = try_to_load_from_cache(name, filename)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(name, filename))
    # What a failed connection raises differs between the hub client's versions.
    except Exception as error:
        raise EduError(
            f"This model needs the encoder {name}, which could not be downloaded "
            f"({type(error).__name__}). On a machine with a network, fetch {address}, put it in "
            'a folder, and name that folder in the component\'s "encoder_path" setting '
            "(--encoder-path on the command line)."
        ) from error


def file_hash(*paths: Path) -> str:
    """The SHA-256 of the files' contents, read in blocks as they can be large."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
