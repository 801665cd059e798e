"""Trains a discourse parser further, on a user's trees. Torch is imported only to do so."""

from collections.abc import Sequence
from pathlib import Path

from ..data.document import Document
from ..data.languages import ENGLISH, is_plainly_not_english
from ..errors import EduError, require_torch, some_of
from ..models.rst_model import RstModel
from .rst_examples import RstExample

USUAL_EPOCHS, MOST_EPOCHS = 8, 1000


def usual_learning_rate(model: RstModel) -> float:
    """Give the rate for the model's encoder. An adapter's is higher than that of whole layers."""
    return 0.0004 if model.encoder.pretrained else 0.0001


def require_language_of(base: RstModel, documents: Sequence[Document]) -> None:
    """Refuse to train an English parser on documents that are mostly in another language."""
    if base.language != ENGLISH:
        return
    foreign = [document for document in documents if is_plainly_not_english(document.text)]
    # Short documents cannot be judged one by one.
    together = " ".join(document.text[:300] for document in documents[:20])
    if 2 * len(foreign) > len(documents) or is_plainly_not_english(together):
        places = some_of([document.place for document in foreign or documents if document.place])
        raise EduError(
            f"{places or 'The corpus'}: the text is not English, and the parser to start from is. "
            'Name the language, as in --lang de or spacy.blank("de"). Training then starts from '
            'the parser "multilingual".'
        )


def adapted_parser(
    base: RstModel,
    examples: Sequence[RstExample],
    epochs: float,
    learning_rate: float | None,
    encoder_path: str | None,
    output: Path | None = None,
) -> RstModel:
    """Train `base` further on the examples. The result knows just their relations.

    It records the language of `base`. While it trains, a checkpoint lies beside any `output`.
    """
    if not 0 < epochs <= MOST_EPOCHS:
        raise EduError(f"epochs must lie above 0 and be at most {MOST_EPOCHS}, got {epochs:g}.")
    rate = usual_learning_rate(base) if learning_rate is None else learning_rate
    if not 0 < rate < 1:
        raise EduError(
            f"learning_rate must lie between 0 and 1, got {rate:g}. Leave it unset for "
            f"{usual_learning_rate(base):g}."
        )
    require_torch("Training the rst_parser")
    from .rst_fitting import RstRecipe, fit_discourse_parser

    recipe = RstRecipe(epochs, rate, encoder_path=encoder_path)
    return fit_discourse_parser(examples, base, base.language, recipe, output, lambda _: None)
