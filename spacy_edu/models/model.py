"""A segmentation model, and its conversion to and from files."""

import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any, cast

from ..data.ancestry import Ancestry
from ..edu.crf import Crf
from ..edu.passes import Featuriser, Segmenter
from ..edu.settings import CRF_SCORINGS, FeatureRules, FeatureSettings
from ..edu.syntax.sources import SYNTAX_SOURCES, WINDOWS, BeneparModel
from ..encoding.backends import BACKENDS, ONNX
from ..encoding.encoder import Encoder
from ..encoding.rules import ReadingRules
from ..errors import require_choice
from ..layout.structure import LAYOUTS
from ..storage import format1
from ..storage.model_files import FORMAT_VERSION, ModelFiles, as_json, fields_of, restored

MODEL_SETTINGS = "model.json"
# The name of a model that was just trained, or read from bytes.
UNNAMED = "custom"
# The pickles of releases 0.2 and 0.3 call this name. released/stand_ins.py explains.
unpickled_model = bytes


@dataclass(frozen=True)
class Method:
    """A model's stored choices of how to run. Each can be set apart from the others."""

    # How a text's structure is guessed, unless the user sets `layout`.
    layout: str = "prose"
    # Whether our tokenizer splits words that punctuation glues together, as in "end.Next".
    splits_glued_words: bool = False
    # The library that runs the encoder.
    backend: str = ONNX
    # Where the constituency trees come from.
    syntax: str = WINDOWS
    # Which of the encoder's boundary heads is used. An encoder with only one head calls it "".
    guidelines: str = ""

    def __post_init__(self) -> None:
        choices = {"layout": LAYOUTS, "backend": BACKENDS, "syntax": SYNTAX_SOURCES}
        for name, known in choices.items():
            require_choice(name, getattr(self, name), known)


@dataclass(frozen=True)
class Model:
    """A segmentation model: its CRFs, its encoder, and the rules that it runs by.

    `benepar_model` names a benepar model that makes the constituency trees in place of the encoder.
    `version` is the format that the model was read from, and it is saved in that format again.
    `fitted_documents` holds the fingerprints of the documents that the CRFs and the lemmas come
    from. It is None for a model that did not record them. `name` is what the user called it, and
    is not stored.
    """

    language: str
    segmenter: Segmenter
    encoder: Encoder | None
    benepar_model: BeneparModel | None
    rules: ReadingRules
    method: Method
    version: int = FORMAT_VERSION
    fitted_documents: frozenset[str] | None = None
    name: str = field(default=UNNAMED, compare=False)

    @property
    def benepar_language(self) -> str:
        """The language by whose rules words are spaced for benepar. Format 1 knew only English."""
        return self.language if self.version > 1 else "en"

    @property
    def ancestry(self) -> Ancestry:
        """All that the encoder, the CRFs and the lemmas learnt from."""
        fitted = self.fitted_documents
        of_crfs = Ancestry.unrecorded(()) if fitted is None else Ancestry.of_fingerprints(fitted)
        return self.encoder.ancestry | of_crfs if self.encoder else of_crfs

    def to_files(self) -> ModelFiles:
        """Give all the model's files, including the encoder's."""
        settings: dict[str, Any] = {
            "language": self.language,
            "has_encoder": self.encoder is not None,
            "parser": asdict(self.benepar_model) if self.benepar_model else None,
        }
        if self.fitted_documents is not None:
            settings["fitted_documents"] = sorted(self.fitted_documents)
        files = _segmenter_files(self.segmenter, self.version)
        if self.encoder:
            files |= self.encoder.stored.files
        if self.version > 1:
            settings["method"] = asdict(self.method)
            files |= self.rules.to_files()
        return ModelFiles({MODEL_SETTINGS: as_json(settings), **files}, version=self.version)

    @classmethod
    def from_files(cls, stored: ModelFiles) -> "Model":
        """Build a model from its files. The encoder's network is not built yet."""
        settings, segmenter = read_settings(stored), _read_segmenter(stored)
        encoder = Encoder.from_files(stored) if settings["has_encoder"] else None
        method = read_method(stored, has_evidence=segmenter.featuriser.needs_evidence)
        with stored.reading(MODEL_SETTINGS) as data:
            listed = json.loads(data).get("fitted_documents")
            fitted = None if listed is None else frozenset(map(str, listed))
            if encoder and method.guidelines not in encoder.heads:
                raise ValueError(f"its encoder has no head for {method.guidelines!r}")
        language, benepar_model = settings["language"], settings["parser"]
        rules, version = ReadingRules.from_files(stored), stored.version
        return cls(language, segmenter, encoder, benepar_model, rules, method, version, fitted)


def read_method(stored: ModelFiles, *, has_evidence: bool) -> Method:
    """Read a model's `Method`. Format 1 stores none, so there `has_evidence` decides it."""
    with stored.reading(MODEL_SETTINGS) as data:
        choices = (
            format1.method(has_evidence) if stored.version == 1 else json.loads(data)["method"]
        )
        return restored(Method(), choices)


def read_settings(stored: ModelFiles) -> dict[str, Any]:
    """Read a model's language, whether it has an encoder, and any benepar model that it names."""
    settings = stored.json(MODEL_SETTINGS, language=str, has_encoder=bool, parser=dict | None)
    with stored.reading(MODEL_SETTINGS):
        # spaCy imports a module of this name.
        if not re.fullmatch(r"\w+", settings["language"]):
            raise ValueError(f"{settings['language']!r} is no language code")
        if settings["parser"] is not None:
            settings["parser"] = BeneparModel(**fields_of(settings["parser"], name=str, sha256=str))
    return settings


def _segmenter_files(segmenter: Segmenter, version: int, prefix: str = "") -> dict[str, bytes]:
    """Give the files of the CRFs. Those of the model that they adapt get the prefix "base."."""
    featuriser = segmenter.featuriser
    settings = {"features": asdict(featuriser.settings), "has_base": bool(featuriser.adapted)}
    if version > 1:
        settings |= {"rules": asdict(featuriser.rules), "scoring": segmenter.scoring}
    files = {
        f"{prefix}segmenter.json": as_json(settings),
        f"{prefix}lemmas.json": as_json(dict(featuriser.lemmas)),
        f"{prefix}pass1.crfsuite": segmenter.first.data,
    }
    if segmenter.second is not None:
        files[f"{prefix}pass2.crfsuite"] = segmenter.second.data
    if featuriser.adapted is not None:
        files |= _segmenter_files(featuriser.adapted, version, f"{prefix}base.")
    return files


def _read_segmenter(stored: ModelFiles, prefix: str = "") -> Segmenter:
    """Read the CRFs whose file names start with `prefix`, and any CRFs that they adapt."""

    def crf(name: str) -> Crf:
        with stored.reading(prefix + name) as data:
            return Crf(data)

    name = f"{prefix}segmenter.json"
    settings = stored.json(name, features=dict, has_base=bool)
    adapted = _read_segmenter(stored, f"{prefix}base.") if settings["has_base"] else None
    with stored.reading(f"{prefix}lemmas.json") as data:
        lemmas = dict(json.loads(data))
    with stored.reading(name) as data:
        features = FeatureSettings(**settings["features"])
        if stored.version == 1:
            has_evidence = Featuriser(features, lemmas, adapted).needs_evidence
            recorded = {
                "rules": format1.FEATURE_RULES,
                "scoring": format1.crf_scoring(has_evidence),
            }
        else:
            recorded = json.loads(data)
        rules = restored(FeatureRules(), cast(Any, recorded["rules"]))
        scoring = require_choice("scoring", recorded["scoring"], CRF_SCORINGS)
    second = crf("pass2.crfsuite") if features.global_features else None
    return Segmenter(
        Featuriser(features, lemmas, adapted, rules), crf("pass1.crfsuite"), second, scoring
    )
