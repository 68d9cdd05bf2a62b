"""What a network gives for each tile of each image. An image that is squeezed whole is one tile."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing, Shape, shape_of
from vissl_uota.data.views.crops import Crop, cut, resize
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import as_input
from vissl_uota.evaluation.reading import read_batches
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.tiling import Tiling, tilings

_PIXELS_A_BATCH = 1 << 19  # of the network's input


def outputs_by_tile(
    model: TaskModel, images: ImageList, quiet: bool = False, pad: bool = False
) -> Iterator[tuple[int, Iterable[Iterable[Tensor]], Tiling, Tiling]]:
    """Yield each readable image's row, its tiles' outputs row by row, and its two `tilings`.

    The outputs are computed as they are asked for.

    Args:
        pad: Fill up an image that is smaller than a tile with `padding_colour`, below and to the
            right. Otherwise it is stretched.
    """
    preprocessing = model.pretrained.preprocessing
    images = images.read_as(preprocessing)
    model.to(best_device())
    if preprocessing.tile:  # workers would each hold several large images
        for (row,), (pixels,) in read_batches(images, _pixels, 1, quiet, parallel=False):
            down, across = tilings(pixels.shape[0], pixels.shape[1], preprocessing)
            row_of_tiles = partial(_row_of_tiles, model, pixels, down, across, pad)
            yield row, map(row_of_tiles, down.starts.tolist()), down, across
        return
    for rows, read in read_batches(images, _squeezed, _batch_size(model), quiet):
        batch = _outputs(model, [view for view, _ in read])
        for row, (_, shape), outputs in zip(rows, read, batch, strict=True):
            yield row, [[outputs]], *tilings(*shape, preprocessing)


def padding_colour(preprocessing: Preprocessing) -> list[int]:
    """Return each channel's level, from 0 to 255, that the normalisation turns into zero."""
    return [round(255 * mean) for mean in preprocessing.normalization.mean]


def _row_of_tiles(
    model: TaskModel, pixels: np.ndarray, down: Tiling, across: Tiling, pad: bool, top: int
) -> Iterator[Tensor]:
    preprocessing, strip = model.pretrained.preprocessing, pixels[top : top + down.side]
    for lefts in across.starts.split(_batch_size(model)):
        tiles = [strip[:, left : left + across.side] for left in lefts.tolist()]
        tiles = [_padded(tile, preprocessing) for tile in tiles] if pad else tiles
        views = [resize(tile, preprocessing.shape, preprocessing.interpolation) for tile in tiles]
        yield from _outputs(model, views)


def _padded(pixels: np.ndarray, preprocessing: Preprocessing) -> np.ndarray:
    assert preprocessing.tile
    height, width, channels = pixels.shape
    shape = shape_of(preprocessing.tile, preprocessing.aspect)
    if shape == (height, width):
        return pixels
    tile = np.full((*shape, channels), padding_colour(preprocessing), np.uint8)
    tile[:height, :width] = pixels
    return tile


@torch.no_grad()
def _outputs(model: TaskModel, views: list[np.ndarray]) -> Tensor:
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
