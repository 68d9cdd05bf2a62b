"""A detector's boxes, in the images' own pixels."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Shape
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.detection.suppression import (
    ScoredBoxes,
    best_of_tiles,
    merged,
    placed,
    tile_frames,
)
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.tile_outputs import outputs_by_tile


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


def classes_of(model: Pretrained) -> list[BoxClass]:
    """Return the classes of the detector in the file that `model` was opened from."""
    return [BoxClass(*each) for each in json.loads(model.description["task_settings"])["classes"]]


def threshold_of(model: TaskModel) -> float:
    """Return the score from which a detector's box counts as found."""
    return float(model.head.get_buffer("threshold"))


def predicted_boxes(
    model: TaskModel, images: ImageList, quiet: bool = False
) -> Iterator[tuple[int, Detections]]:
    """Yield each readable image's row, and all its boxes with a score above `LOWEST_SCORE`."""
    return ((row, found) for row, _, found in boxes_and_shapes(model, images, quiet))


def boxes_and_shapes(
    model: TaskModel, images: ImageList, quiet: bool = False
) -> Iterator[tuple[int, Shape, Detections]]:
    """Yield the `predicted_boxes`, with each image's upright height and width."""
    preprocessing, classes = model.pretrained.preprocessing, len(model.settings["classes"])
    for row, tile_rows, down, across in outputs_by_tile(model, images, quiet, pad=True):
        frames = tile_frames(down, across, preprocessing)
        by_tile = [
            best_of_tiles(*placed(outputs[None].cpu(), frame[None]))
            for outputs, frame in zip(chain.from_iterable(tile_rows), frames, strict=True)
        ]
        found = ScoredBoxes(*map(torch.cat, zip(*by_tile, strict=True)))
        found = merged(found, 1, classes) if preprocessing.tile else found
        boxes, scores, labels = (each[0].numpy() for each in found)
        yield row, (down.length, across.length), Detections(boxes, labels, scores).only(scores > 0)
