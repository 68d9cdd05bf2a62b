"""Reading images into the arrays that an ONNX file takes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from vissl_uota.data.decoding import BrokenImage, RawImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing, shape_of
from vissl_uota.data.ranges import shared_scalings
from vissl_uota.data.raw import with_channels
from vissl_uota.data.views.crops import boxes, resize_in_pillow
from vissl_uota.evaluation.reading import read_batches, test_crop

_VIEWS_A_BATCH = 16
_MOST_WITHOUT_WORKERS = 500  # they come from PyTorch, whose import takes longer than a few images
_SIZES_LOOKED_AT = 25


def batches(
    images: ImageList, stored: Preprocessing, whole: bool, quiet: bool = False
) -> Iterator[tuple[list[int], np.ndarray]]:
    """Yield rows and their batch, as `OnnxFile.inputs` describes.

    Args:
        stored: The file's own preprocessing. That of `images` may have another intensity range.
        whole: The file takes whole images.
    """
    if not whole and not stored.tile:
        parallel = len(images) > _MOST_WITHOUT_WORKERS
        for rows, views in read_batches(images, _view, _VIEWS_A_BATCH, quiet, parallel):
            yield rows, _as_taken(np.stack(views), stored)
        return
    read = partial(_whole_image if whole else _tiles, stored)
    # Workers would each hold several large images.
    for rows, (batch,) in read_batches(images, read, 1, quiet, parallel=False):
        yield rows, batch


def takes_own_values(stored: Preprocessing) -> bool:
    """Tell whether the file scales each image by its own range too, and so needs its raw values."""
    return bool(stored.raw_channels and stored.own_shares)


def blank(stored: Preprocessing) -> np.ndarray:
    """Return a batch of one black image, of the size of a tile or of the network's input."""
    shape = shape_of(stored.tile, stored.aspect) if stored.tile and stored.own_shares else None
    return _as_taken(np.zeros((1, *(shape or stored.shape), stored.channels), np.uint8), stored)


def usual_image(images: ImageList) -> ImageList:
    """Return the one of a few `images` whose number of pixels is their median."""
    sample, areas = images.sample(_SIZES_LOOKED_AT), {}
    for row in range(len(sample)):
        with suppress(BrokenImage), sample.open(row) as photo:
            areas[row] = photo.width * photo.height
    rows = sorted(areas, key=areas.__getitem__) or [0]
    return sample.only([rows[len(rows) // 2]])


def _view(images: ImageList, row: int) -> np.ndarray:
    """Pillow resizes it, as in the user's own program."""
    with images.open(row) as photo:
        (part,) = boxes(photo, [crop := test_crop(photo, images.preprocessing)])
        return resize_in_pillow(part, crop.shape, images.preprocessing.interpolation)


def _tiles(stored: Preprocessing, images: ImageList, row: int) -> np.ndarray:
    tiles, _ = images.only([row]).tiled()
    return _as_taken(np.stack([_view(tiles, each) for each in range(len(tiles))]), stored)


def _whole_image(stored: Preprocessing, images: ImageList, row: int) -> np.ndarray:
    with images.open_whole(row) as photo:
        if not takes_own_values(stored):
            return _as_taken(photo.pixels()[None], stored)
        if not isinstance(photo, RawImage) or not photo.raw.is_scaled(stored):
            raise ValueError("it has 8 bits, and this ONNX file takes only the values of deep ones")
        raw, channels = photo.raw, _channels_taken(stored)
        if raw.values.shape[2] not in (1, channels):
            raise ValueError(f"it has {raw.values.shape[2]} channels, where {channels} are needed")
        values = np.where(raw.valid_mask(), raw.values, np.nan).astype(np.float32)
        if raw.inverted:
            values = np.array(stored.ranges, np.float32).sum(1) - values
        return np.ascontiguousarray(np.broadcast_to(values, (1, *values.shape[:2], channels)))


def _as_taken(levels: np.ndarray, stored: Preprocessing) -> np.ndarray:
    """A file for deep images gets the raw values that it scales to these uint8 `levels`."""
    if not stored.raw_channels:
        return levels
    channels = _channels_taken(stored)
    levels = np.stack([with_channels(each, channels) for each in levels])
    table = np.stack([_values_of_levels(stored, each) for each in range(channels)], 1)
    return table.astype(np.float32)[levels, np.arange(channels)]


def _channels_taken(stored: Preprocessing) -> int:
    return min(stored.raw_channels, stored.channels)


def _values_of_levels(stored: Preprocessing, channel: int) -> np.ndarray:
    """Invert the sum of the shared scalings, which is linear between the ends of their ranges."""
    scalings = [
        (ranges[channel % len(ranges)], weights[channel % len(weights)])
        for ranges, weights in shared_scalings(stored)
    ]
    ends = np.unique([each for each, _ in scalings])
    levels = sum(weight * np.interp(ends, each, (0, 255)) for each, weight in scalings)
    return np.interp(np.arange(256), levels, ends)
