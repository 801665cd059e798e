"""Putting a trained model, encoder or discourse parser into the package's weights."""

import shutil
from pathlib import Path

from ..errors import EduError
from ..models.family import Family
from ..models.resolve import (
    MULTILINGUAL,
    SHIPPED_ENCODERS,
    SHIPPED_PARSERS,
    Task,
    load_encoder,
    load_model,
    load_parser,
    resolve,
)
from ..storage.folders import read_folder, write_folder_in_parts
from ..storage.model_files import ModelFiles
from ..storage.parts import PARTS_LIST, STORE, drop_unused_parts

# Relative to the project, as the installed package may be a copy of it.
WEIGHTS = Path("spacy_edu/weights")


def ship(trained: str, name: str) -> None:
    """Replace the shipped segmentation model or encoder `name` with the one in `trained`."""
    if name in SHIPPED_ENCODERS.values():
        _store({f"encoders/{name}": load_encoder(trained).to_files()})
    elif name in SHIPPED_ENCODERS:
        model, encoder_folder = load_model(trained), WEIGHTS / "encoders" / SHIPPED_ENCODERS[name]
        if model.encoder != load_encoder(str(encoder_folder)):
            raise EduError(
                f"{trained} was not trained on {encoder_folder}. Ship its encoder first."
            )
        _store({name: model.to_files()})
    elif name == MULTILINGUAL and (family := Family.at(Path(trained))):
        _ship_family(Path(trained), family, MULTILINGUAL)
    else:
        raise EduError(f"{name!r} is no shipped model or encoder. Use {SHIPPED_ENCODERS}.")
    print(f"Shipped {trained} as {name}")


def ship_parser(trained: str, name: str) -> None:
    """Replace the shipped discourse parser `name` with the one in `trained`."""
    if name not in SHIPPED_PARSERS:
        raise EduError(f"{name!r} is no shipped parser. Use one of: {', '.join(SHIPPED_PARSERS)}.")
    if family := Family.at(Path(trained)) if Path(trained).is_dir() else None:
        _ship_family(Path(trained), family, f"parsers/{name}")
    else:
        _store({f"parsers/{name}": load_parser(trained).stored})
    print(f"Shipped {trained} as the parser {name}")


def ship_connectives(trained: str) -> None:
    """Replace the shipped connective finder with the one in `trained`."""
    model, compact = resolve(trained, task=Task.CONNECT).connective_model(), "encoders/compact"
    if model.encoder != load_encoder(str(WEIGHTS / compact)):
        raise EduError(f"{trained} was not trained on {WEIGHTS / compact}. Ship its encoder first.")
    _store({"connectives/default": model.stored})
    print(f"Shipped {trained} as the connective finder")


def _ship_family(trained: Path, family: Family, name: str) -> None:
    """Replace the shipped family `name`, and remove the members that the new family lacks."""
    folders = {name: read_folder(trained)}
    for member in family.languages:
        folders[f"{name}/{member}"] = read_folder(trained / member, trained)
    for parts_list in list((WEIGHTS / name).glob(f"*/{PARTS_LIST}")):
        if parts_list.parent.name not in family.languages:
            shutil.rmtree(parts_list.parent)
    _store(folders)


def _store(folders: dict[str, ModelFiles]) -> None:
    """Write each folder of the weights, and then delete the parts that nothing uses any more."""
    for name, files in folders.items():
        write_folder_in_parts(WEIGHTS / name, files, WEIGHTS / STORE)
    drop_unused_parts(WEIGHTS / STORE)
