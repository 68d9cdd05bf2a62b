"""A classifier's rows in `predict`, from its probabilities in any runtime."""

from collections.abc import Sequence
from typing import Any

import numpy as np

COLUMNS = ("label", "confidence", "novelty", "unknown")
UNKNOWN_ABOVE = 0.5
DECIMALS = 4


def class_predictions(
    classes: Sequence[str], probabilities: np.ndarray, novelty: np.ndarray | None
) -> list[tuple[Any, ...]]:
    """Return each image's values for `COLUMNS`. Without `novelty`, the last two are None.

    Args:
        probabilities: `[n, classes]`.
        novelty: `[n]`.
    """
    labels = [classes[number] for number in probabilities.argmax(1)]
    confidences = probabilities.max(1).astype(np.float64).round(DECIMALS).tolist()
    novelties = unknown = [None] * len(labels)
    if novelty is not None:
        values = novelty.astype(np.float64).round(DECIMALS)
        novelties, unknown = values.tolist(), (values > UNKNOWN_ABOVE).tolist()
    return list(zip(labels, confidences, novelties, unknown, strict=True))
