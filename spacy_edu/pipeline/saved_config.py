"""Compares a component's `model` setting with the one in the config that it was saved with."""

from pathlib import Path

from spacy.util import load_config

from ..errors import warn


def warn_of_unused_model(path: str | Path, model: str) -> None:
    """Warn if `spacy.load` was told to use another model than the saved one, which it cannot do.

    path: the component's folder inside the saved pipeline.
    model: the component's `model` setting now.
    """
    if (saved := _saved_model_setting(Path(path))) not in (None, model):
        warn(
            f"The setting model={model!r} has no effect: {path} holds its own model, which was "
            f"saved as {saved!r}. To change it, replace the component with nlp.replace_pipe."
        )


def _saved_model_setting(folder: Path) -> str | None:
    """Give the component's `model` in the saved config, if that names one outright."""
    if not (path := folder.parent / "config.cfg").is_file():
        return None
    components = load_config(path, interpolate=False).get("components", {})
    name = components.get(folder.name, {}).get("model")
    return name if isinstance(name, str) and "${" not in name else None
