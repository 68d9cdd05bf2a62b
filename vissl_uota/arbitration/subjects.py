"""Subject maps: where in an image its subject lies, as uint8 `[side, side]` over all of it.

A cell of at least `MARKED` belongs to a subject. A map may mark several, or none.
"""

from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

MARKED, SIDE, BOX_SIDE = 128, 16, 32


class Region(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def pick_subject(
    cells: np.ndarray, rng: Random, size: tuple[int, int], least: tuple[int, int]
) -> Region | None:
    """The box around one connected patch of marked cells, which is chosen by its area.

    Args:
        size: The image's width and height.
        least: The box grows to this width and height, so that a view is more than a blur.
    """
    marked = (cells >= MARKED).view(np.uint8)
    if not len(places := np.flatnonzero(marked)):
        return None
    row, column = divmod(int(places[int(rng.random() * len(places))]), len(cells))
    x, y, columns, rows = cv2.floodFill(marked, None, (column, row), 0)[3]  # type: ignore[call-overload]
    left, width = _span(x, columns, size[0] / len(cells), least[0], size[0])
    top, height = _span(y, rows, size[1] / len(cells), least[1], size[1])
    return Region(left, top, width, height)


def _span(first: int, cells: int, cell: float, least: int, whole: int) -> tuple[int, int]:
    length = min(whole, max(least, round(cells * cell)))
    return min(whole - length, max(0, round((first + cells / 2) * cell - length / 2))), length


def central_map() -> np.ndarray:
    """The middle quarter. It knows nothing of the image, and is the control for the others."""
    return map_of_boxes(np.array([[0.25, 0.25, 0.75, 0.75]]), SIDE)


def map_of_boxes(boxes: np.ndarray, side: int = BOX_SIDE) -> np.ndarray:
    """`boxes` has rows of left, top, right and bottom, as shares. Each marks at least one cell."""
    cells = np.zeros((side, side), np.uint8)
    inside = boxes.clip(0, 1) * side
    for box in inside[(inside[:, 2:] > inside[:, :2]).all(1)]:
        middle = ((box[:2] + box[2:]) / 2).astype(int)
        left, top = np.minimum(box[:2].round().astype(int), middle)
        right, bottom = np.maximum(box[2:].round().astype(int), middle + 1)
        cells[top:bottom, left:right] = 255
    return cells


def maps_of_features(local: Tensor, pooled: Tensor) -> Tensor:
    scores = local.float().mean(-1)[:, None]
    return _levels(F.interpolate(scores, (SIDE, SIDE), mode="bilinear")[:, 0])


def _levels(scores: Tensor) -> Tensor:
    least, most = scores.amin((1, 2), keepdim=True), scores.amax((1, 2), keepdim=True)
    return (255 * (scores - least) / (most - least).clamp_min(1e-6)).round().to(torch.uint8)
