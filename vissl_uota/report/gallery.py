"""The paper's Figure 1 on the user's images: originals with their crop boxes, and ranked views."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from vissl_uota.report.sample import ViewSample

_ORIGINAL_SIDE, _VIEW_SIDE = 320, 128


@dataclass
class ShownView:
    """`box` is left, top, width and height, in percent of the original."""

    jpeg: bytes
    weight: float
    size: int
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


def _show(sample: ViewSample, image: int, views: list[int]) -> ShownImage:
    made, row = sample.views[image], sample.rows[image]
    shown = []
    for view in views:
        crop = made.crops[view]
        box = 100 * np.array(crop[:4]) / np.tile(made.image_size, 2)
        jpeg = _jpeg(Image.fromarray(made.pixels[view]), _VIEW_SIDE)
        shown.append(ShownView(jpeg, sample.weights[view, image], crop.size, box.round(2).tolist()))
    with sample.images.open(row) as photo:
        original = _jpeg(photo.rgb(max(made.image_size) // _ORIGINAL_SIDE), _ORIGINAL_SIDE)
    return ShownImage(sample.images.name(row), original, shown)


def _jpeg(image: Image.Image, side: int) -> bytes:
    """Only the pixels: the page may be passed around, and a photo's metadata says where it was."""
    image.thumbnail((side, side))
    buffer = io.BytesIO()
    Image.fromarray(np.asarray(image)).save(buffer, "JPEG", quality=90, subsampling=0)
    return buffer.getvalue()
