"""A ready pipeline: our tokenizer, then the segmenter."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import EduError
from ..models.catalogue import Choice


def tokenizer_config(splits: bool) -> dict[str, Any]:
    return {"@tokenizers": "spacy_edu.Tokenizer.v1", "splits_glued_words": splits}


def blank_pipeline(language: str, splits: bool) -> Language:
    try:
        return spacy.blank(language, config={"nlp": {"tokenizer": tokenizer_config(splits)}})
    except ImportError as error:
        raise EduError(f"The language {language!r} cannot be used: {error}") from error


def ready_pipeline(model: str | Path, language: str, settings: dict[str, Any]) -> Language:
    _, splits = Choice(str(model), language, settings.get("guidelines")).tokenisation()
    nlp = blank_pipeline(language, splits)
    known = list(nlp.get_factory_meta("edu_segmenter").default_config or ())
    for name in settings.keys() - known:
        hint = "".join(f" Did you mean {own}?" for own in get_close_matches(name, known, n=1))
        raise EduError(f"{name} is no setting.{hint} The settings are: {', '.join(known)}.")
    plain = {name: str(own) if isinstance(own, Path) else own for name, own in settings.items()}
    nlp.add_pipe("edu_segmenter", config={"model": str(model), **plain})
    return nlp
