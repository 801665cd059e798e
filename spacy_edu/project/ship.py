"""Putting a trained model or encoder into the package."""

from pathlib import Path

from ..errors import EduError
from ..models.catalogue import MULTILINGUAL, SHIPPED_ENCODERS, Choice, load_encoder, load_model
from ..models.family import Family
from ..models.rst_model import SHIPPED_PARSERS, RstModel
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
    elif name == MULTILINGUAL and (family := Family.at(Path(trained))):
        members = {own: Choice(trained, guidelines=own).load() for own in family.languages}
        family.write(MODELS / name, load_encoder(trained), members)
    else:
        raise EduError(f"{name!r} is no shipped model or encoder. Use {SHIPPED_ENCODERS}.")
    print(f"Shipped {trained} as {name}")


def ship_parser(trained: str, name: str) -> None:
    if name not in SHIPPED_PARSERS:
        raise EduError(f"{name!r} is no shipped parser. Use one of: {', '.join(SHIPPED_PARSERS)}.")
    write_folder(MODELS / "parsers" / name, RstModel.named(trained).stored)
    print(f"Shipped {trained} as the parser {name}")
