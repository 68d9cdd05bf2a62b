"""The paper's Figure 1 on the user's images: originals with their crop boxes, and ranked views."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PIL import Image

from vissl_uota.data.boxes.boxed_images import BoxedImages
from vissl_uota.data.boxes.drawing import draw_boxes
from vissl_uota.data.decoding import REDUCTIONS, BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import MaskedImages, overlay
from vissl_uota.data.raw import to_displayable_rgb
from vissl_uota.data.views.batch import Views
from vissl_uota.data.views.crops import Crop
from vissl_uota.report.sample import ViewSample
from vissl_uota.report.subject_sample import Mapped

_ORIGINAL_SIDE, _VIEW_SIDE, _BOXED_SIDE = 320, 128, 1024


@dataclass
class ShownView:
    """A view on a page. `box` is its left, top, width and height, in percent of the original."""

    jpeg: bytes
    crop: Crop
    box: list[float]
    weight: float | None


@dataclass
class ShownImage:
    """An original on a page, with its width and height and some of its views."""

    name: str
    jpeg: bytes
    size: tuple[int, int]
    views: list[ShownView]


@dataclass
class ShownMap:
    """An original with its subjects. `shade` is a PNG to lay over it, clear where they are."""

    name: str
    jpeg: bytes
    shade: bytes
    boxes: list[list[float]]


@dataclass
class ShownMask:
    """An image on a page, bare and under its mask, as JPEGs."""

    name: str
    image: bytes
    overlay: bytes


@dataclass
class ShownBoxes:
    """An image on a page under its boxes, with how many of them each class has."""

    name: str
    jpeg: bytes
    counts: dict[str, int]


def shown_image(
    images: ImageList, row: int, made: Views, weights: Mapping[int, float] | None = None
) -> ShownImage:
    """Show an image with all views `made` of it, or with thumbnails of those that `weights` has."""
    views = []
    for view, weight in (weights or dict.fromkeys(range(len(made.crops)))).items():
        crop = made.crops[view]
        box = (100 * np.array(crop[:4]) / np.tile(made.image_size, 2)).round(2).tolist()
        jpeg = _as_jpeg(made.pixels[view], _VIEW_SIDE if weights else max(crop.shape))
        views.append(ShownView(jpeg, crop, box, weight))
    return ShownImage(images.name(row), original_jpeg(images, row), made.image_size, views)


def ranked_views(sample: ViewSample, count: int = 8) -> list[ShownImage]:
    """Show the first images of the random sample, each with its views, highest weight first."""
    shown = range(min(count, len(sample.rows)))
    return [_show(sample, image, (-sample.weights[:, image]).argsort().tolist()) for image in shown]


def least_trusted(sample: ViewSample, count: int = 18) -> list[ShownImage]:
    """Show the views with the lowest weights, each beside its original."""
    lowest = np.unravel_index(sample.weights.argsort(axis=None)[:count], sample.weights.shape)
    return [_show(sample, image, [view]) for view, image in zip(*lowest, strict=True)]


def shown_maps(images: ImageList, mapped: Sequence[Mapped], count: int = 12) -> list[ShownMap]:
    """Show the first of the `mapped` images with their subjects."""
    shown = []
    for row, _, cells, corners in mapped[:count]:
        dark, buffer = (0.6 * (255 - cells)).astype(np.uint8), io.BytesIO()
        Image.fromarray(np.dstack([0 * dark, dark])).save(buffer, "PNG")
        boxes = (100 * np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]])).round(2)
        jpeg = original_jpeg(images, row)
        shown.append(ShownMap(images.name(row), jpeg, buffer.getvalue(), boxes.tolist()))
    return shown


def shown_masks(masked: MaskedImages) -> list[ShownMask]:
    """Show images with their masks. Broken ones are left out."""
    shown = []
    for row in range(len(masked)):
        with suppress(BrokenImage):
            with masked.images.open(row) as photo:
                pixels = to_displayable_rgb(photo.pixels())
            pictures = pixels, overlay(pixels, masked.mask(row), masked.legend)
            jpegs = (_as_jpeg(each, 2 * _ORIGINAL_SIDE) for each in pictures)
            shown.append(ShownMask(masked.images.name(row), *jpegs))
    return shown


def shown_boxes(boxed: BoxedImages, count: int) -> list[ShownBoxes]:
    """Show a sample of images with their boxes. Broken ones are left out."""
    names, shown = [each.name for each in boxed.classes], []
    for row in _with_every_class(boxed)[:count]:
        with suppress(BrokenImage):
            with boxed.images.open(row) as photo:
                picture = Image.fromarray(to_displayable_rgb(photo.pixels()))
            picture.thumbnail((_BOXED_SIDE, _BOXED_SIDE))  # first, or thin lines would fade
            boxes, labels, _ = boxed.objects[row]
            scale = np.tile(picture.size / boxed.sizes[row], 2)
            drawn = draw_boxes(np.asarray(picture), boxes * scale, labels, names)
            counts = dict(Counter(names[label] for label in labels).most_common())
            shown.append(ShownBoxes(boxed.images.name(row), _as_jpeg(drawn, _BOXED_SIDE), counts))
    return shown


def _with_every_class(boxed: BoxedImages) -> list[int]:
    """Shuffle the rows, and begin with the first to show each class and the first negative."""
    rows, firsts = np.random.RandomState(0).permutation(len(boxed)).tolist(), dict[int, int]()
    for row in rows:
        for label in boxed.objects[row].labels.tolist() or [-1]:
            firsts.setdefault(label, row)
    return list(dict.fromkeys([*firsts.values(), *rows]))


def _show(sample: ViewSample, image: int, views: list[int]) -> ShownImage:
    row, weights = sample.rows[image], {view: sample.weights[view, image] for view in views}
    return shown_image(sample.images, row, sample.make(sample.images, row), weights)


def original_jpeg(images: ImageList, row: int) -> bytes:
    """Return a thumbnail of a whole image."""
    with images.open(row) as photo:
        spare = max(photo.width, photo.height) // _ORIGINAL_SIDE
        reduction = max((each for each in REDUCTIONS if each <= spare), default=1)
        return _as_jpeg(photo.pixels(reduction), _ORIGINAL_SIDE)


def _as_jpeg(pixels: np.ndarray, side: int) -> bytes:
    """Only the pixels: the page may be passed around, and a photo's metadata says where it was."""
    image, buffer = Image.fromarray(to_displayable_rgb(pixels)), io.BytesIO()
    image.thumbnail((side, side))
    image.save(buffer, "JPEG", quality=90, subsampling=0)
    return buffer.getvalue()
