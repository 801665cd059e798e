"""Trains a discourse parser further, on a user's trees. Torch is imported only to do so."""

from collections.abc import Sequence

from ..errors import EduError, require_torch
from ..models.rst_model import RstModel
from .rst_examples import RstExample

USUAL_EPOCHS, MOST_EPOCHS = 8, 1000


def usual_learning_rate(model: RstModel) -> float:
    """Give the rate for the model's encoder. An adapter's is higher than that of whole layers."""
    return 0.0004 if model.encoder.pretrained else 0.0001


def adapted_parser(
    base: RstModel,
    examples: Sequence[RstExample],
    epochs: float,
    learning_rate: float | None,
    encoder_path: str | None,
) -> RstModel:
    """Train `base` further on the examples. The result knows just their relations."""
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
    return fit_discourse_parser(examples, base, recipe, None, lambda _: None)
