"""Putting a trained model or encoder into the package."""

from pathlib import Path

from .. import store
from ..errors import EduError
from ..model import SHIPPED_ENCODERS, load_encoder, load_model

# Relative to the project, as the installed package may be a copy of it.
MODELS = Path("spacy_edu/models")


def ship(trained: str, name: str) -> None:
    if name in SHIPPED_ENCODERS.values():
        store.write_folder(MODELS / "encoders" / name, load_encoder(trained).files)
    elif name in SHIPPED_ENCODERS:
        model, shared = load_model(trained), MODELS / "encoders" / SHIPPED_ENCODERS[name]
        if model.encoder != load_encoder(str(shared)):
            raise EduError(f"{trained} was not trained on {shared}. Ship its encoder first.")
        store.write_folder(MODELS / name, model.to_files(), shared)
    else:
        raise EduError(f"{name!r} is no shipped model or encoder. Use {SHIPPED_ENCODERS}.")
    print(f"Shipped {trained} as {name}")
