"""A segmenter's masks at the images' own size. Logits are resized first, and compared after."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.tile_outputs import outputs_by_tile
from vissl_uota.tasks.tiling import Taps, Tiling

_LOGITS_AT_ONCE = 1 << 21  # at the image's own size


@torch.no_grad()
def predicted_masks(
    model: TaskModel, images: ImageList, quiet: bool = False
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each readable image's row, and its class numbers as uint8 `[height, width]`.

    Beside an image and its mask, memory holds only the coarse logits of two rows of tiles.
    """
    for row, tile_rows, down, across in outputs_by_tile(model, images, quiet):
        yield row, joined_mask(tile_rows, down, across)


def joined_mask(tile_rows: Iterable[Iterable[Tensor]], down: Tiling, across: Tiling) -> np.ndarray:
    """Blend tiles' logits, and return the likeliest classes as uint8 `[height, width]`.

    Args:
        tile_rows: For each row of tiles, each tile's logits `[classes, rows, columns]`.
    """
    mask, done = np.empty((down.length, across.length), np.uint8), 0
    for number, tiles in enumerate(tile_rows):
        for place, logits in enumerate(tiles):
            if not (number or place):
                classes, rows, columns = logits.shape
                kept = logits.new_zeros(2, rows, across.count, columns, classes)  # used in turn
                vertical, horizontal = down.taps(rows), across.taps(columns)
                band = max(1, _LOGITS_AT_ONCE // (across.length * classes))
            kept[number % 2, :, place] = logits.permute(1, 2, 0)
        ready = int((vertical.last_tile <= number).sum())
        for top in range(done, ready, band):
            part = slice(top, min(top + band, ready))
            taps = Taps(*(each[part] for each in vertical))
            lines = _blended(kept.flatten(0, 1), taps).flatten(1, 2)
            mask[part] = _blended(lines.transpose(0, 1), horizontal).argmax(2).T.cpu().numpy()
        done = ready
    return mask


def _blended(logits: Tensor, taps: Taps) -> Tensor:
    """Turn the first axis from cells into pixels. It may hold only the latest tiles, in turn."""
    cells, weights = (taps.cells % len(logits)).to(logits.device), taps.weights.to(logits.device)
    table = logits.flatten(1).contiguous()
    sums = F.embedding_bag(cells, table, per_sample_weights=weights, mode="sum")
    return sums.unflatten(1, logits.shape[1:])
