"""A detector's boxes, in the images' own pixels."""

from collections.abc import Iterator
from itertools import chain

import torch

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Shape
from vissl_uota.tasks.detection.detections import Detections
from vissl_uota.tasks.detection.suppression import (
    ScoredBoxes,
    best_of_tiles,
    merged,
    placed,
    tile_frames,
)
from vissl_uota.tasks.detection.writing import BoxFinder, Finding
from vissl_uota.tasks.stored_classes import classes_of
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.tile_outputs import outputs_by_tile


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


def finder_of(model: TaskModel) -> BoxFinder:
    """Return a detector as `predict` and `eval` need it."""

    def find(images: ImageList) -> Iterator[Finding]:
        return (Finding(*each) for each in boxes_and_shapes(model, images))

    return BoxFinder(find, classes_of(model.pretrained), threshold_of(model), model.pretrained.path)
