"""Keeps users' pickles loading: they name classes by the import paths of earlier releases.

Add an entry to MOVED when such a class moves, and never remove one.
"""

import json
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, cast

# For each old module, where each of its names is now.
MOVED = {
    "spacy_edu.contents": {"Contents": "released:Format1Record"},
    "spacy_edu.corpus": {"Corpus": "pipeline.corpus:Corpus"},
    "spacy_edu.discourse": {},
    "spacy_edu.discourse.chunking": {"Chunker": "chunking.chunker:Chunker"},
    "spacy_edu.document": {"Document": "data.document:Document", "Edu": "data.document:Edu"},
    "spacy_edu.encoder": {
        "Encoder": "released:Format1Record",
        "OutsideParser": "edu.syntax.sources:OutsideParser",
    },
    "spacy_edu.formats.conllu": {"Block": "data.originals:ConlluSentence"},
    "spacy_edu.model": {"Model": "released:Format1Model"},
    "spacy_edu.pipeline.rst_runtime": {
        "RstRuntime": "models.rst_runtime:RstRuntime",
        "RstSettings": "models.settings:RstSettings",
    },
    "spacy_edu.segmenter": {},
    "spacy_edu.segmenter.crf": {"Crf": "edu.crf:Crf"},
    "spacy_edu.segmenter.passes": {
        "Featuriser": "edu.passes:Featuriser",
        "Segmenter": "edu.passes:Segmenter",
    },
    "spacy_edu.segmenter.settings": {"FeatureSettings": "edu.settings:FeatureSettings"},
    "spacy_edu.segmenter.tables": {
        "WeightTables": "edu.tables:WeightTables",
        "_Table": "edu.tables:_Table",
    },
    "spacy_edu.pipeline.settings": {"Settings": "models.settings:Settings"},
}


class Format1Record:
    """Holds the attributes of a part of a pickled model, until the whole is converted."""


class Format1Model:
    """Turns into today's Model as it is unpickled, by way of its files in format 1."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        from .models.model import Model

        encoder, parser = state["encoder"], state["parser"]
        for segmenter in _with_those_it_adapts(state["segmenter"]):
            attributes = vars(segmenter.featuriser)
            attributes["adapted"] = attributes.pop("base", attributes.get("adapted"))
        unread = cast(Any, None)  # format 1 writes neither rules nor a method
        bare = Model(state["language"], state["segmenter"], None, parser, unread, unread, 1)
        stored = bare.to_files()
        files = dict(stored.files)
        if encoder is not None:
            files |= encoder.contents.files
            files["model.json"] = _with_encoder(files["model.json"])
        model = Model.from_files(type(stored)(files, "The pickled pipeline", 1))
        vars(self).update(vars(model))
        self.__class__ = cast(Any, Model)


def _with_those_it_adapts(segmenter: Any) -> Iterator[Any]:
    while segmenter is not None:
        yield segmenter
        segmenter = segmenter.featuriser.adapted


def _with_encoder(settings: bytes) -> bytes:
    return json.dumps(json.loads(settings) | {"has_encoder": True}).encode()


class _OldModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        for name, home in MOVED[module.__name__].items():
            path, _, new_name = home.partition(":")
            setattr(module, name, getattr(import_module(f"{__package__}.{path}"), new_name))


def keep_old_paths() -> None:
    """Make the old modules importable. Nothing is imported until one is asked for."""
    sys.meta_path.append(_OldModules())
