"""Choosing the shape of a segmenter's input, from the user's images and masks."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vissl_uota import console
from vissl_uota.data.masks import IGNORE, MaskedImages
from vissl_uota.data.preprocessing import Shape, whole_cells
from vissl_uota.errors import first_few
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.timm_models import fixed_input_size

_MOST_OBLONG = 8  # a longer strip is squeezed
_LARGER, _MOST_SIDE = (1.5, 2, 3, 4), 512  # beyond that, tiles cost less
# Shares of a class's pixels that survive: about those of lines half a pixel and a pixel wide.
_SEEN, _SEEN_WELL = 0.5, 0.75
_MASKS, _LEAST_PIXELS = 50, 100  # a class with fewer pixels in so many masks is only specks


def sized_for(model: Pretrained, masked: MaskedImages, size_given: bool) -> Pretrained:
    """Give the model's input the usual aspect of these images, and a size that shows each class.

    Warns of classes that stay too fine to be seen.
    """
    model = model if fixed_input_size(model.network) else _in_whole_cells(model)
    sample, short = masked.sample(_MASKS), min(model.preprocessing.shape)
    free = not (model.preprocessing.tile or fixed_input_size(model.network))
    model = _with_short_side(model, masked, short) if free else model
    if not (lost := _too_fine(model, sample, _SEEN)):
        return model
    height, width = model.preprocessing.shape
    problem = f"At {width} x {height} pixels, most of {first_few(lost)} is too fine to be seen"
    if free and not size_given and (larger := _larger(model, masked, sample)):
        console.note(f"{problem}, so the input is larger. --size {short} would keep that size.")
        return larger
    console.warn(
        f"{problem}. Give a larger --size, or read the images in parts with --tile {2 * short}."
    )
    return model


def resized_mask(mask: np.ndarray, shape: Shape) -> np.ndarray:
    """Stretch a mask over `shape`, taking the class at each new pixel's centre."""
    return cv2.resize(mask, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def _in_whole_cells(model: Pretrained) -> Pretrained:
    """Otherwise the backbone pads or cuts an edge, and its maps lie elsewhere than on the crops."""
    cell = max(model.backbone.channels)
    height, width = (whole_cells(side, cell) for side in model.preprocessing.shape)
    preprocessing = replace(model.preprocessing, size=height, aspect=width / height)
    return replace(model, preprocessing=preprocessing)


def _with_short_side(model: Pretrained, masked: MaskedImages, short: int) -> Pretrained:
    aspect = math.exp(np.median(np.log(masked.sizes[:, 0] / masked.sizes[:, 1])))
    cell, longer = max(model.backbone.channels), min(max(aspect, 1 / aspect), _MOST_OBLONG) - 1
    long = short + cell * round(short * longer / cell)
    height, width = (short, long) if aspect > 1 else (long, short)
    preprocessing = replace(model.preprocessing, size=height, aspect=width / height)
    return replace(model, preprocessing=preprocessing)


def _larger(model: Pretrained, masked: MaskedImages, sample: MaskedImages) -> Pretrained | None:
    """Return the smallest input that shows each class well, or else the largest if it shows all."""
    short, cell = min(model.preprocessing.shape), max(model.backbone.channels)
    for side in sorted({min(cell * math.ceil(short * x / cell), _MOST_SIDE) for x in _LARGER}):
        model = _with_short_side(model, masked, max(side, short))
        if not _too_fine(model, sample, _SEEN_WELL):
            return model
    return None if _too_fine(model, sample, _SEEN) else model


def _too_fine(model: Pretrained, masked: MaskedImages, share: float) -> list[str]:
    """Name the classes of which less than `share` comes back from the size of the input."""
    kept, whole = np.zeros((2, IGNORE + 1))
    for mask in masked.read_as(model.preprocessing).tiled().masks():
        small = resized_mask(mask, model.preprocessing.shape)
        again = resized_mask(small, (mask.shape[0], mask.shape[1]))
        kept += np.bincount(mask[mask == again], minlength=IGNORE + 1)
        whole += np.bincount(mask.ravel(), minlength=IGNORE + 1)
    lost = (kept < share * whole) & (whole >= _LEAST_PIXELS)
    return [name for number, name in enumerate(masked.legend.classes) if lost[number]]
