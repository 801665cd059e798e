"""Opens the pickles of releases up to 0.3, which name classes by the modules that they lay in.

Later pickles name only public classes, so this list is complete, and moving a module adds nothing
to it. A listed module that is gone is served from `stand_ins`.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PICKLED_MODULES = """
    chunking.chunker contents corpus data.chunk data.discourse data.document data.kinds data.markup
    data.originals data.presets data.syntax_tree discourse.chunking document encoder errors
    formats.conllu model models.model models.rst_model models.rst_runtime models.settings
    pipeline.component pipeline.corpus pipeline.rst_component pipeline.rst_runtime pipeline.runtime
    pipeline.scorer pipeline.settings segmenter.crf segmenter.passes segmenter.settings
    segmenter.tables spacy_doc.tokenising
""".split()
_SERVED = {f"spacy_edu.{name}" for path in _PICKLED_MODULES for name in (path, path.split(".")[0])}


class _OldModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in _SERVED else None

    def exec_module(self, module: ModuleType) -> None:
        stand_ins = vars(import_module(".stand_ins", __name__))
        vars(module).update({k: v for k, v in stand_ins.items() if not k.startswith("__")})


def keep_old_paths() -> None:
    """Make the old modules importable. Nothing is imported until one is asked for."""
    sys.meta_path.append(_OldModules())
