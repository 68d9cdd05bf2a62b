"""What `predict` computes, as one graph that can be exported for images of any size."""

from collections.abc import Callable

import torch
from torch import Tensor

from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.tiling import Taps, length_of, pixel_centres, planes_of, tilings


def logits_at_own_size(
    model: TaskModel, levels: Tensor, as_input: Callable[[Tensor], Tensor]
) -> Tensor:
    """Turn images `[n, height, width, channels]` into logits `[n, classes, height, width]`.

    Unlike `predict`, it holds all tiles and all logits at once.
    """
    if not model.pretrained.preprocessing.tile:
        logits, (ys, xs) = model(as_input(levels)), pixel_centres(planes_of(levels))
        lines = _stretching(ys, int(logits.shape[2])) @ logits
        return lines @ _stretching(xs, int(logits.shape[3])).transpose(2, 3)
    count, height, width, _ = levels.shape
    down, across = tilings(height, width, model.pretrained.preprocessing)
    levels = levels[:, down.spans()][:, :, :, across.spans()].transpose(2, 3).flatten(0, 2)
    logits = model(as_input(levels))
    classes, rows, columns = map(int, logits.shape[1:])
    by_tile = logits.reshape(count, down.count, across.count, classes, rows, columns)
    cells = by_tile.permute(0, 3, 1, 4, 2, 5).flatten(4, 5).flatten(2, 3)
    lines = _blended(cells.transpose(2, 3), across.taps(columns))
    return _blended(lines.transpose(2, 3), down.taps(rows))


def _stretching(centres: Tensor, cells: int) -> Tensor:
    """`[1, 1, pixels, cells]`: the matrix that resizes one axis bilinearly."""
    places = (centres / length_of(centres) * cells - 0.5).clamp(0, cells - 1)
    return (1 - (places - torch.arange(cells).float()).abs()).clamp_min(0)


def _blended(logits: Tensor, taps: Taps) -> Tensor:
    """Turn the third of four axes from cells into pixels."""
    pairs = zip(taps.cells.unbind(1), taps.weights.unbind(1), strict=True)
    first, *others = (torch.index_select(logits, 2, c) * weights[:, None] for c, weights in pairs)
    return sum(others, first)
