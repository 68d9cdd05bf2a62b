"""The boxes that a detector has found in one image, in any runtime."""

from typing import NamedTuple

import numpy as np


class Detections(NamedTuple):
    """The `k` boxes that were found in one image, best first.

    Attributes:
        boxes: float32 `[k, 4]`: left, top, right and bottom in the upright image's pixels.
        labels: int64 `[k]`: each one's place in the list of classes.
        scores: float32 `[k]`, from 0 to 1.
    """

    boxes: np.ndarray
    labels: np.ndarray
    scores: np.ndarray

    def only(self, kept: np.ndarray) -> "Detections":
        """Return those that a mask or a list of places selects."""
        return Detections(*(each[kept] for each in self))

    def reach(self, threshold: float) -> np.ndarray:
        """Return bool `[k]`: whether each score, as it is written, is at least `threshold`."""
        return self.written_scores() >= threshold

    def written_scores(self) -> np.ndarray:
        """Return the scores as they are written and scored: float64, with six decimals."""
        return self.scores.astype(np.float64).round(6)

    def written_boxes(self) -> np.ndarray:
        """Return the boxes likewise: COCO's left, top, width and height, with two decimals."""
        starts, ends = np.split(self.boxes.astype(np.float64).round(2), 2, 1)
        return np.hstack([starts, (ends - starts).round(2)])
