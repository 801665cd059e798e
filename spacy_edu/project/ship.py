"""Putting a trained model or encoder into the package."""

from pathlib import Path

from ..errors import EduError
from ..models.catalogue import SHIPPED_ENCODERS, load_encoder, load_model
from ..storage.folders import write_folder

# Relative to the project, as the installed package may be a copy of it.
MODELS = Path("spacy_edu/models")


def ship(trained: str, name: str) -> None:
    if name in SHIPPED_ENCODERS.values():
        write_folder(MODELS / "encoders" / name, load_encoder(trained).to_files())
    elif name in SHIPPED_ENCODERS:
        model, shared = load_model(trained), MODELS / "encoders" / SHIPPED_ENCODERS[name]
        if model.encoder != load_encoder(str(shared)):
            raise EduError(f"{trained} was not trained on {shared}. Ship its encoder first.")
        write_folder(MODELS / name, model.to_files(), shared)
    else:
        raise EduError(f"{name!r} is no shipped model or encoder. Use {SHIPPED_ENCODERS}.")
    print(f"Shipped {trained} as {name}")
