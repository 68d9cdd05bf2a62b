"""Subject maps: where in an image its subject lies, as uint8 `[side, side]` over all of it.

A cell of at least `MARKED` belongs to a subject. A map may mark several, or none.
"""

from random import Random

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

MARKED, SIDE, BOX_SIDE = 128, 16, 32
USUAL_SHARE = 0.8  # of the crops, where a study or the report steers
# Chosen against boxes. With this power, a cell is marked from 0.65 of the way up its map's range.
_FOCUS, _STRICTNESS, _LEAST_CONTRAST = 2.0, 1.6, 1e-3


def pick_subject(
    cells: np.ndarray,
    rng: Random,
    size: tuple[int, int],
    least: tuple[int, int],
    largest: float = 1,
) -> tuple[int, int, int, int] | None:
    """The box around one connected patch of marked cells, which is chosen by its area.

    Returns its left, top, width and height in pixels, or None if the map marks nothing or the
    chosen patch is too large.

    Args:
        cells: The subject map, `[side, side]`.
        size: The image's width and height.
        least: The box grows to this width and height, so that a view is more than a blur.
        largest: A box of a greater share of the image is not taken.
    """
    marked = (cells >= MARKED).view(np.uint8)
    if not len(places := np.flatnonzero(marked)):
        return None
    row, column = divmod(int(places[int(rng.random() * len(places))]), len(cells))
    x, y, columns, rows = cv2.floodFill(marked, None, (column, row), 0)[3]  # type: ignore[call-overload]
    if columns * rows > largest * cells.size:
        return None
    left, width = _span(x, columns, size[0] / len(cells), least[0], size[0])
    top, height = _span(y, rows, size[1] / len(cells), least[1], size[1])
    return left, top, width, height


def _span(first: int, cells: int, cell: float, least: int, whole: int) -> tuple[int, int]:
    length = min(whole, max(least, round(cells * cell)))
    return min(whole - length, max(0, round((first + cells / 2) * cell - length / 2))), length


def largest_subject(source: str | None) -> float:
    """The greatest share of its image that a subject from this source may have, to be steered to.

    A large patch of a map of features is mostly a part of its subject, and crops within it cost
    accuracy.
    """
    return 1 / 16 if source in ("teacher", "model") else 1


def central_map() -> np.ndarray:
    """Return a map that marks the middle quarter. It is the control for maps of subjects."""
    return map_of_boxes(np.array([[0.25, 0.25, 0.75, 0.75]]), SIDE)


def map_of_boxes(boxes: np.ndarray, side: int = BOX_SIDE) -> np.ndarray:
    """Mark `boxes` on a map `[side, side]`, each with at least one cell.

    `boxes` is `[count, 4]`: left, top, right and bottom, as shares of the image.
    """
    cells = np.zeros((side, side), np.uint8)
    inside = boxes.clip(0, 1) * side
    for box in inside[(inside[:, 2:] > inside[:, :2]).all(1)]:
        middle = ((box[:2] + box[2:]) / 2).astype(int)
        left, top = np.minimum(box[:2].round().astype(int), middle)
        right, bottom = np.maximum(box[2:].round().astype(int), middle + 1)
        cells[top:bottom, left:right] = 255
    return cells


def boxes_of_map(cells: np.ndarray) -> np.ndarray:
    """Return a box around each patch of marked cells, `[count, 4]` as `map_of_boxes` takes them.

    A patch with at most a quarter of the largest one's area is a speck, and is left out.
    """
    _, _, patches, _ = cv2.connectedComponentsWithStats(
        (cells >= MARKED).view(np.uint8), connectivity=4
    )
    areas = patches[1:, 4]
    corner, extent = np.hsplit(patches[1:][4 * areas > areas.max(initial=0), :4], 2)
    return np.hstack([corner, corner + extent]) / len(cells)


def maps_of_features(local: Tensor) -> Tensor:
    """Turn feature maps `[images, side, side, width]` into subject maps `[images, SIDE, SIDE]`.

    The image's border is taken for background. The cells least like it say what the subject looks
    like, and the map is each cell's likeness to that.
    """
    images, side = local.shape[:2]
    cells = F.normalize(local.flatten(1, 2), dim=-1)
    inner = F.pad(local.new_ones(side - 2, side - 2), (1, 1, 1, 1)).flatten()
    to_border = cells @ cells[:, inner == 0].mT
    unlike = -to_border.topk(to_border.shape[-1] // 2).values.mean(-1)
    attention = (_FOCUS * F.layer_norm(unlike, unlike.shape[1:], eps=1e-12)).softmax(-1)
    own = F.normalize(cells - cells.mean(1, keepdim=True), dim=-1, eps=_LEAST_CONTRAST)
    likeness = own @ (own.mT @ attention[..., None])
    return _levels(F.interpolate(likeness.view(images, 1, side, side), SIDE, mode="bilinear")[:, 0])


def _levels(scores: Tensor) -> Tensor:
    least, most = scores.amin((1, 2), keepdim=True), scores.amax((1, 2), keepdim=True)
    shares = (scores - least) / (most - least).clamp_min(_LEAST_CONTRAST)
    return (255 * shares**_STRICTNESS).round().to(torch.uint8)
