"""Registers our components, tokenizer, scorers and corpus reader with spaCy.

Every `spacy.blank()` imports this module through the entry points. So each function imports what
it needs only when it is called.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.training import Example
from spacy.util import registry

from .spacy_doc.keys import DEFAULT_KEY

# In characters: all that spaCy's tokenizer takes.
_LONGEST_DOC = 2**30 - 1


@Language.factory(
    "edu_segmenter",
    assigns=["doc.spans", "token.is_sent_start"],
    default_config={
        "model": None,
        "parser": "auto",
        "sentences": "auto",
        "spans_key": DEFAULT_KEY,
        "threshold": None,
        "keep_together": [],
        "encoder_path": None,
        "layout": None,
        "guidelines": None,
        "commercial_only": False,
        "scorer": {"@scorers": "spacy_edu.Scorer.v1"},
    },
    default_score_weights={"edu_f": 1.0, "edu_p": 0.0, "edu_r": 0.0, "edu_all_f": 0.0},
)
def make_edu_segmenter(
    nlp: Language,
    name: str,
    model: str | None,
    parser: str,
    sentences: str,
    spans_key: str,
    threshold: float | None,
    keep_together: list[str],
    encoder_path: str | None,
    layout: str | None,
    guidelines: str | None,
    commercial_only: bool,
    scorer: Callable[..., Any] | None,
) -> Pipe:
    """Make the segmenter. `EduSegmenter` describes its settings."""
    from .models.settings import Settings
    from .pipeline.component import EduSegmenter

    given = model, parser, sentences, spans_key, threshold, keep_together, encoder_path
    settings = Settings(*given, layout, guidelines, commercial_only or _is_commercial_only(nlp))
    segmenter = EduSegmenter(name, settings, nlp.lang or "xx", scorer=scorer)
    if any(
        nlp.get_pipe_meta(other).factory == "connective_finder" for other in nlp.component_names
    ):
        segmenter._hand_on_vectors()
    return segmenter if _is_being_built(nlp) else segmenter._loaded()


@Language.factory(
    "rst_parser",
    requires=["doc.spans"],
    assigns=["doc._.rst_tree"],
    default_config={
        "model": None,
        "spans_key": DEFAULT_KEY,
        "encoder_path": None,
        "layout": "auto",
        "keep_tree": False,
        "guidelines": None,
        "commercial_only": False,
        "scorer": {"@scorers": "spacy_edu.RstScorer.v1"},
    },
    default_score_weights={
        "rst_full": 1.0,
        "rst_span": 0.0,
        "rst_nuclearity": 0.0,
        "rst_relation": 0.0,
    },
)
def make_rst_parser(
    nlp: Language,
    name: str,
    model: str | None,
    spans_key: str,
    encoder_path: str | None,
    layout: str,
    keep_tree: bool,
    guidelines: str | None,
    commercial_only: bool,
    scorer: Callable[..., Any] | None,
) -> Pipe:
    """Make the discourse parser. `RstParser` describes its settings."""
    from .models.settings import RstSettings
    from .pipeline.rst_component import RstParser

    commercial_only = commercial_only or _is_commercial_only(nlp)
    given = model, encoder_path, layout, keep_tree, guidelines, commercial_only, spans_key
    parser = RstParser(name, RstSettings(*given), nlp.lang or "xx", scorer=scorer)
    return parser if _is_being_built(nlp) else parser._loaded()


@Language.factory(
    "connective_finder",
    requires=["doc.spans"],
    assigns=["doc.spans", "span._.sense", "span._.arguments"],
    default_config={
        "model": None,
        "spans_key": "connectives",
        "edus_key": DEFAULT_KEY,
        "commercial_only": False,
        "scorer": {"@scorers": "spacy_edu.ConnectiveScorer.v1"},
    },
    default_score_weights={
        "connectives_f": 1.0,
        "connectives_p": 0.0,
        "connectives_r": 0.0,
        "connectives_sense_acc": 0.0,
        "connectives_arguments_acc": 0.0,
    },
)
def make_connective_finder(
    nlp: Language,
    name: str,
    model: str | None,
    spans_key: str,
    edus_key: str,
    commercial_only: bool,
    scorer: Callable[..., Any] | None,
) -> Pipe:
    """Make the connective finder. `ConnectiveFinder` describes its settings."""
    from .models.settings import ConnectiveSettings
    from .pipeline.component import EduSegmenter
    from .pipeline.connective_component import ConnectiveFinder

    commercial_only = commercial_only or _is_commercial_only(nlp)
    settings = ConnectiveSettings(model, spans_key, edus_key, commercial_only)
    finder = ConnectiveFinder(name, settings, nlp.lang or "xx", scorer=scorer)
    finder = finder if _is_being_built(nlp) else finder._loaded()
    for _, component in nlp.components:
        if isinstance(component, EduSegmenter) and component.cfg["spans_key"] == edus_key:
            component._hand_on_vectors()
    return finder


def _is_commercial_only(nlp: Language) -> bool:
    """Tell whether an earlier component of ours has `commercial_only`, which binds later ones."""
    from .pipeline.model_pipe import ModelPipe

    return any(isinstance(c, ModelPipe) and c._settings.commercial_only for _, c in nlp.components)


def _is_being_built(nlp: Language) -> bool:
    """Tell whether spaCy may still be building this pipeline from a config.

    If so, the model is about to be read from the saved pipeline, or trained, and the folder that
    the `model` setting names may be gone. It is then looked for only on first use. Otherwise a
    wrong name fails in `add_pipe`. spaCy tells a factory nothing of this, but it gives a pipeline
    its full config only after the last component. Reading `nlp.config` would change that config.
    """
    return nlp._config.keys() == nlp.default_config.keys()


@registry.tokenizers("spacy_edu.Tokenizer.v1")
def make_tokenizer(splits_glued_words: bool = True) -> Callable[[Language], Any]:
    """Make spaCy's tokenizer for the language, guarded against very long runs of characters."""

    def create(nlp: Language) -> Any:
        from .spacy_doc.tokenising import GuardedTokenizer

        # The limit is for spaCy's parser and entity recogniser, and no saved pipeline holds it.
        nlp.max_length = max(nlp.max_length, _LONGEST_DOC)
        return GuardedTokenizer.of(nlp, splits_glued_words)

    return create


@registry.scorers("spacy_edu.Scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    """Give the function that scores EDUs."""
    from .pipeline.scorer import score_examples

    return score_examples


@registry.scorers("spacy_edu.RstScorer.v1")
def make_rst_scorer() -> Callable[..., dict[str, Any]]:
    """Give the function that scores discourse trees."""
    from .pipeline.scorer import score_rst_trees

    return score_rst_trees


@registry.scorers("spacy_edu.ConnectiveScorer.v1")
def make_connective_scorer() -> Callable[..., dict[str, Any]]:
    """Give the function that scores connectives."""
    from .pipeline.scorer import score_connectives

    return score_connectives


@registry.readers("spacy_edu.Corpus.v1")
def make_corpus(
    path: Path | None, raw_text: bool = False
) -> Callable[[Language], Iterable[Example]]:
    """Make the reader of an annotated corpus. `Corpus` describes its settings."""
    from .pipeline.corpus import Corpus

    return Corpus(path, raw_text=raw_text)
