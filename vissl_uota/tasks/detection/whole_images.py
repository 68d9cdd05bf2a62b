"""What `predict` computes, as one graph that can be exported for images of any size."""

from collections.abc import Callable

import torch
from torch import Tensor

from vissl_uota.data.preprocessing import Preprocessing, shape_of
from vissl_uota.tasks.detection.suppression import (
    ScoredBoxes,
    best_of_tiles,
    merged,
    placed,
    tile_frames,
)
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.tile_outputs import padding_colour
from vissl_uota.tasks.tiling import Tiling, tilings


def boxes_at_own_size(
    model: TaskModel, levels: Tensor, as_input: Callable[[Tensor], Tensor]
) -> ScoredBoxes:
    """Return the boxes in images `[n, height, width, channels]`, best first.

    An empty place is all zeros. Unlike `predict`, it holds all tiles at once.
    """
    boxes, scores = candidates_at_own_size(model, levels, as_input)
    found = best_of_tiles(boxes, scores)
    if model.pretrained.preprocessing.tile:
        found = merged(found, levels.shape[0], int(scores.shape[2]))
    filled = found.scores > 0
    boxes = torch.where(filled[..., None], found.boxes, 0)
    return ScoredBoxes(boxes, found.scores, found.labels * filled.long())


def candidates_at_own_size(
    model: TaskModel, levels: Tensor, as_input: Callable[[Tensor], Tensor]
) -> tuple[Tensor, Tensor]:
    """Return what `placed` does for all tiles, image by image."""
    preprocessing, (count, height, width, _) = model.pretrained.preprocessing, levels.shape
    down, across = tilings(height, width, preprocessing)
    if preprocessing.tile:
        levels = _padded_tiles(levels, down, across, preprocessing)
    frames = tile_frames(down, across, preprocessing).repeat(count, 1, 1)
    return placed(model(as_input(levels)), frames)


def _padded_tiles(
    levels: Tensor, down: Tiling, across: Tiling, preprocessing: Preprocessing
) -> Tensor:
    """Cut `[n, height, width, channels]` into tiles, which have their full size in any image."""
    assert preprocessing.tile
    tall, wide = shape_of(preprocessing.tile, preprocessing.aspect)
    rows, columns = (
        tiling.starts[:, None] + torch.arange(side)
        for tiling, side in ((down, tall), (across, wide))
    )
    rows_inside, columns_inside = rows < down.length, columns < across.length
    tiles = levels[:, rows * rows_inside.long()][:, :, :, columns * columns_inside.long()]
    inside = (rows_inside[:, :, None, None] & columns_inside)[..., None]
    colour = torch.tensor(padding_colour(preprocessing), dtype=torch.float32)
    return torch.where(inside, tiles.float(), colour).transpose(2, 3).flatten(0, 2)
