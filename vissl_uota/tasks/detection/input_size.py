"""Choosing a detector's input size, tiles and levels from the sizes of the user's boxes."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vissl_uota import console
from vissl_uota.data.boxes.boxed_images import BoxedImages
from vissl_uota.data.preprocessing import Preprocessing, whole_cells
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.timm_models import fixed_input_size

# In the input's pixels: what small objects should measure, and below which they are often missed.
_SMALL, _TOO_SMALL = 13, 8
_LARGE = 192  # large objects grow beyond this only to keep small ones from being too small
_LEAST_SIDE, _TILE_SIDE, _MOST_SIDE = 224, 640, 1024
_MOST_ZOOM, _MOST_OBLONG = 2, 8
_BOXES_A_TILE = 4  # tiles overlap by a quarter, so such a box lies whole in one of them
_FEW_BOXES = 10  # a class with fewer has less say


class Extremes(NamedTuple):
    """The size of the small boxes, and the longer side of the large ones, in pixels."""

    small: float
    large: float

    @classmethod
    def of(cls, sides: np.ndarray, boxed: BoxedImages) -> "Extremes":
        """Take the 10th and the 90th percentile of `sides`. All classes count alike."""
        labels = np.concatenate([each.labels[~each.crowd] for each in boxed.objects])
        weights = 1 / np.maximum(np.bincount(labels)[labels], _FEW_BOXES)
        sizes = np.minimum(np.sqrt(sides.prod(1)), 2 * sides.min(1))  # a thin box counts as small
        return cls(_quantile(sizes, weights, 0.1), _quantile(sides.max(1), weights, 0.9))

    @property
    def scale(self) -> float:
        """The factor by which images with such boxes are best resized."""
        least, most = _TOO_SMALL / self.small, _SMALL / self.small
        return min(max(_LARGE / self.large, least), most)


def sized_for(
    model: Pretrained, boxed: BoxedImages, size_given: bool, tile_given: bool = False
) -> Pretrained:
    """Give the model an input that suits these boxes, and warn if they stay too small."""
    own, cell = model.preprocessing, max(model.backbone.channels)
    if not fixed_input_size(model.network):
        chosen = chosen_input(own, boxed, cell, size_given, tile_given)
    else:
        chosen = own if tile_given else _fixed_input(replace(own, tile=None), boxed)
    small, large = extremes_in_input(chosen, boxed)
    if chosen.tile and large > chosen.size / 2:
        console.warn(
            f"The large objects are over half as long as a tile of {chosen.tile} pixels, so many "
            "will be found in parts. Give a larger --tile."
        )
    if small < _TOO_SMALL - 1:
        cure = "Leave out --size and --tile, and both are chosen to suit the boxes."
        console.warn(
            f"The small objects are only about {small:.0f} pixels wide in the network's input, so "
            f"many will be missed. {cure if size_given or tile_given else 'A --tile may help.'}"
        )
    return replace(model, preprocessing=chosen)


def chosen_input(
    preprocessing: Preprocessing,
    boxed: BoxedImages,
    cell: int = 32,
    size_given: bool = False,
    tile_given: bool = False,
) -> Preprocessing:
    """Return the input for these boxes.

    Its sides are multiples of `cell`, also where a size is given. Otherwise the backbone would pad
    or cut an edge, and its maps would not lie as they do on the crops that it learns from.
    Whole images are read if they fit the largest input at the scale that their boxes need.
    """
    in_files = Extremes.of(_sides(boxed), boxed)
    scale = min(in_files.scale, _MOST_ZOOM)
    if tile_given and preprocessing.tile:
        suited = min(max(preprocessing.tile * scale, _LEAST_SIDE), _MOST_SIDE)
        side = whole_cells(preprocessing.size if size_given else suited, cell)
        return replace(preprocessing, size=side, aspect=1.0)
    width, height = np.exp(np.median(np.log(boxed.sizes), 0))
    aspect = min(max(width / height, 1 / _MOST_OBLONG), _MOST_OBLONG)
    if size_given:
        return _whole(preprocessing, whole_cells(min(preprocessing.shape), cell), aspect, cell)
    usual = _whole(preprocessing, _LEAST_SIDE, aspect, 1)
    short = _LEAST_SIDE * max(extremes_in_input(usual, boxed).scale, 1)
    short, oblong = min(short, _MOST_ZOOM * min(width, height)), max(aspect, 1 / aspect)
    squeezed = max(width / height, height / width) > 2 * _MOST_OBLONG  # a strip needs tiles
    tile = round(max(_TILE_SIDE / scale, _BOXES_A_TILE * in_files.large))
    if (short * math.sqrt(oblong) <= _MOST_SIDE and not squeezed) or tile >= max(width, height):
        short = min(short, _MOST_SIDE / math.sqrt(oblong))
        return _whole(preprocessing, whole_cells(short, cell), aspect, cell)
    side = whole_cells(min(tile * scale, _MOST_SIDE), cell)
    return replace(preprocessing, tile=tile, size=side, aspect=1.0)


def chosen_strides(extremes: Extremes) -> list[int]:
    """Return the levels for boxes of these sizes in the input. Few labels are best kept on few."""
    wanted = {4: extremes.small < 24, 8: True, 16: extremes.large > 160, 32: extremes.large > 320}
    return [stride for stride, is_wanted in wanted.items() if is_wanted]


def input_scales(preprocessing: Preprocessing, sizes: np.ndarray) -> np.ndarray:
    """Return `[images, 2]`: by how much the input stretches each image's width and height."""
    if preprocessing.tile:
        return np.full(sizes.shape, preprocessing.size / preprocessing.tile)
    return preprocessing.shape[::-1] / sizes


def sides_in_input(preprocessing: Preprocessing, boxed: BoxedImages) -> np.ndarray:
    """Return `[boxes, 2]`: the width and height in the input of each object that is no crowd."""
    counts = [np.count_nonzero(~each.crowd) for each in boxed.objects]
    return _sides(boxed) * input_scales(preprocessing, boxed.sizes).repeat(counts, 0)


def extremes_in_input(preprocessing: Preprocessing, boxed: BoxedImages) -> Extremes:
    """Return how large the small and the large objects are in the input."""
    return Extremes.of(sides_in_input(preprocessing, boxed), boxed)


def _fixed_input(whole: Preprocessing, boxed: BoxedImages) -> Preprocessing:
    """A network that takes only one size can still see more through tiles."""
    if extremes_in_input(whole, boxed).small >= _TOO_SMALL:
        return whole
    scale = min(Extremes.of(_sides(boxed), boxed).scale, _MOST_ZOOM)
    return replace(whole, tile=round(whole.size / scale))


def _whole(preprocessing: Preprocessing, short: int, aspect: float, cell: int) -> Preprocessing:
    long = short + cell * round(short * (max(aspect, 1 / aspect) - 1) / cell)
    height, width = (short, long) if aspect > 1 else (long, short)
    return replace(preprocessing, tile=None, size=height, aspect=width / height)


def _sides(boxed: BoxedImages) -> np.ndarray:
    boxes = np.concatenate([each.boxes[~each.crowd] for each in boxed.objects])
    return boxes[:, 2:] - boxes[:, :2]


def _quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    order = values.argsort()
    return float(values[order[weights[order].cumsum().searchsorted(share * weights.sum())]])
