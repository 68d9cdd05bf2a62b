"""A segmenter's masks at the images' own size. Logits are resized first, and compared after."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Shape
from vissl_uota.data.views.crops import Crop, cut, resize
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import as_input, read_batches
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.tiling import Taps, Tiling, tilings

_PIXELS_A_BATCH = 1 << 19  # of the network's input
_LOGITS_AT_ONCE = 1 << 21  # at the image's own size


@torch.no_grad()
def predicted_masks(
    model: TaskModel, images: ImageList, quiet: bool = False
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each readable image's row, and its class numbers as uint8 `[height, width]`.

    Beside an image and its mask, memory holds only the coarse logits of two rows of tiles.
    """
    preprocessing = model.pretrained.preprocessing
    images = images.read_as(preprocessing)
    model.to(best_device())
    if preprocessing.tile:  # workers would each hold several large images
        for (row,), (pixels,) in read_batches(images, _pixels, 1, quiet, parallel=False):
            down, across = tilings(pixels.shape[0], pixels.shape[1], preprocessing)
            tile_rows = map(
                partial(_row_of_tiles, model, pixels, down, across), down.starts.tolist()
            )
            yield row, joined_mask(tile_rows, down, across)
        return
    for rows, read in read_batches(images, _squeezed, _batch_size(model), quiet):
        batch = _logits(model, [view for view, _ in read])
        for row, (_, shape), logits in zip(rows, read, batch, strict=True):
            yield row, joined_mask([[logits]], *tilings(*shape, preprocessing))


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


def _row_of_tiles(
    model: TaskModel, pixels: np.ndarray, down: Tiling, across: Tiling, top: int
) -> Iterator[Tensor]:
    preprocessing, strip = model.pretrained.preprocessing, pixels[top : top + down.side]
    for lefts in across.starts.split(_batch_size(model)):
        tiles = (strip[:, left : left + across.side] for left in lefts.tolist())
        views = [resize(tile, preprocessing.shape, preprocessing.interpolation) for tile in tiles]
        yield from _logits(model, views)


def _logits(model: TaskModel, views: list[np.ndarray]) -> Tensor:
    normalization = model.pretrained.preprocessing.normalization
    return model(as_input(views, normalization, best_device())).float()


def _batch_size(model: TaskModel) -> int:
    height, width = model.pretrained.preprocessing.shape
    return min(64, max(1, _PIXELS_A_BATCH // (height * width)))


def _pixels(images: ImageList, row: int) -> np.ndarray:
    with images.open(row) as photo:
        return photo.pixels()


def _squeezed(images: ImageList, row: int) -> tuple[np.ndarray, Shape]:
    """Return the network's view of the whole image, and the image's own height and width."""
    preprocessing = images.preprocessing
    with images.open(row) as photo:
        whole = Crop(0, 0, photo.width, photo.height, preprocessing.size, preprocessing.aspect)
        return cut(photo, [whole], preprocessing.interpolation)[0], (photo.height, photo.width)
