"""The paper's Figure 1 on the user's images: originals with their crop boxes, and ranked views."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from vissl_uota.data.decoding import REDUCTIONS
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import for_the_eye
from vissl_uota.data.views.crops import Crop
from vissl_uota.report.sample import ViewSample
from vissl_uota.report.subjects import Mapped

_ORIGINAL_SIDE, _VIEW_SIDE = 320, 128


@dataclass
class ShownView:
    """`box` is left, top, width and height, in percent of the original."""

    jpeg: bytes
    weight: float
    crop: Crop
    box: list[float]


@dataclass
class ShownImage:
    name: str
    jpeg: bytes
    views: list[ShownView]


def ranked_views(sample: ViewSample, count: int = 8) -> list[ShownImage]:
    """The first images of the random sample, each with all its views, highest weight first."""
    shown = range(min(count, len(sample.rows)))
    return [_show(sample, image, (-sample.weights[:, image]).argsort().tolist()) for image in shown]


def least_trusted(sample: ViewSample, count: int = 18) -> list[ShownImage]:
    lowest = np.unravel_index(sample.weights.argsort(axis=None)[:count], sample.weights.shape)
    return [_show(sample, image, [view]) for view, image in zip(*lowest, strict=True)]


@dataclass
class ShownMap:
    """`shade` is a PNG to lay over the image, clear where the map is high."""

    name: str
    jpeg: bytes
    shade: bytes
    boxes: list[list[float]]


def subject_maps(images: ImageList, mapped: Sequence[Mapped], count: int = 12) -> list[ShownMap]:
    shown = []
    for row, _, cells, corners in mapped[:count]:
        dark, buffer = (0.6 * (255 - cells)).astype(np.uint8), io.BytesIO()
        Image.fromarray(np.dstack([0 * dark, dark])).save(buffer, "PNG")
        boxes = (100 * np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]])).round(2)
        jpeg = original(images, row)
        shown.append(ShownMap(images.name(row), jpeg, buffer.getvalue(), boxes.tolist()))
    return shown


def _show(sample: ViewSample, image: int, views: list[int]) -> ShownImage:
    made, row = sample.remade(image), sample.rows[image]
    shown = []
    for view in views:
        crop = made.crops[view]
        jpeg, box = as_jpeg(made.pixels[view], _VIEW_SIDE), in_percent(crop, made.image_size)
        shown.append(ShownView(jpeg, sample.weights[view, image], crop, box))
    return ShownImage(sample.images.name(row), original(sample.images, row), shown)


def in_percent(crop: Crop, image_size: tuple[int, int]) -> list[float]:
    """Its left, top, width and height."""
    return (100 * np.array(crop[:4]) / np.tile(image_size, 2)).round(2).tolist()


def original(images: ImageList, row: int) -> bytes:
    with images.open(row) as photo:
        spare = max(photo.width, photo.height) // _ORIGINAL_SIDE
        reduction = max((each for each in REDUCTIONS if each <= spare), default=1)
        return as_jpeg(photo.pixels(reduction), _ORIGINAL_SIDE)


def as_jpeg(pixels: np.ndarray, side: int = _VIEW_SIDE) -> bytes:
    """Only the pixels: the page may be passed around, and a photo's metadata says where it was."""
    image = Image.fromarray(for_the_eye(pixels))
    image.thumbnail((side, side))
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=90, subsampling=0)
    return buffer.getvalue()
