"""The random crops that a detector is finetuned on."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vissl_uota.data.boxes.boxed_images import BoxClass, Objects
from vissl_uota.data.preprocessing import Shape, whole_cells
from vissl_uota.models.backbone import Backbone
from vissl_uota.models.timm_models import fixed_input_size
from vissl_uota.tasks.detection.samples import Samples

# Small crops show more objects for their cost. Their side is so many times that of a large box.
_LEAST_SIDE, _ROOM = 96, 1.15
_ZOOM, _STRETCH = 1.4, 1.2
_AIMED_SHARE = 0.7  # of the crops are aimed at an object. The others show the usual background.
# Of an object's area, for it to count. Less is neither object nor background. At a half, the
# detector learns to box parts of objects.
_LEAST_VISIBLE = 0.8
_SIDED = re.compile(r"left|right|clockwise|^\w\w?$", re.IGNORECASE)


class Cropper(NamedTuple):
    """Cuts crops of `shape`, at about the scale at which the whole input is seen.

    Attributes:
        padding: The level of each channel beyond an image's edges.
    """

    shape: Shape
    mirrors: bool
    padding: Sequence[int]

    def draw(self, samples: Samples, rng: np.random.Generator) -> tuple[np.ndarray, Objects]:
        """Return a crop as uint8 `[height, width, channels]`, and the objects in its pixels."""
        number, (start, end) = _draw_spot(samples, rng)
        pixels, sides = samples.pixels[number], np.array(self.shape[::-1])
        stretch = _STRETCH ** (rng.uniform(-0.5, 0.5) * np.array([1, -1]))
        scales = samples.zooms[number] * _ZOOM ** rng.uniform(-1, 1) * stretch
        spare = pixels.shape[1::-1] * scales - sides
        corner = start * scales - (sides - (end - start) * scales) * rng.random(2)
        shifts = -corner.clip(spare.clip(max=0), spare.clip(min=0))
        if self.mirrors and rng.random() < 0.5:
            scales[0], shifts[0] = -scales[0], sides[0] - shifts[0]
        objects = _moved(samples.objects[number], scales, shifts, sides)
        return self._warped(pixels, scales, shifts), objects

    def _warped(self, pixels: np.ndarray, scales: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        """OpenCV counts from the first pixel's centre, and warps four channels at most."""
        matrix = np.column_stack([np.diag(scales), shifts + (scales - 1) / 2])
        groups = (slice(first, first + 4) for first in range(0, pixels.shape[2], 4))
        size, padding = self.shape[::-1], self.padding
        warped = [
            cv2.warpAffine(pixels[..., g], matrix, size, borderValue=padding[g]) for g in groups
        ]
        return np.dstack(warped)


def crop_shape(backbone: Backbone, shape: Shape, large: float) -> Shape:
    """Return the least shape that shows boxes of the side `large`, within an input of `shape`."""
    if fixed_input_size(backbone.model):
        return shape
    cell = max(backbone.channels)
    side = whole_cells(max(_ROOM * large, _LEAST_SIDE), cell)
    return min(side, shape[0]), min(side, shape[1])


def may_mirror(classes: Sequence[BoxClass]) -> bool:
    """Tell whether no class seems to change in a mirror, as a left turn or a letter does."""
    return not any(_SIDED.search(each.name) for each in classes)


def _draw_spot(samples: Samples, rng: np.random.Generator) -> tuple[int, np.ndarray]:
    """Return a sample's number, and the corners of a box in it. Rare classes are favoured."""
    if samples.spots and rng.random() < _AIMED_SHARE:
        chances = np.sqrt([len(each) for each in samples.spots])
        spot = rng.choice(samples.spots[rng.choice(len(chances), p=chances / chances.sum())])
        return int(spot[0]), spot[1:].reshape(2, 2)
    number = int(rng.integers(len(samples)))
    return number, np.tile(rng.random(2) * samples.pixels[number].shape[1::-1], (2, 1))


def _moved(objects: Objects, scales: np.ndarray, shifts: np.ndarray, sides: np.ndarray) -> Objects:
    corners = np.sort(objects.boxes.reshape(-1, 2, 2) * scales + shifts, 1)
    inside = corners.clip(0, sides)
    visible = np.ptp(inside, 1).prod(1) / np.ptp(corners, 1).prod(1)
    # An object that is longer than the crop can show no more than the crop's length.
    at_best = (sides / np.ptp(corners, 1)).clip(max=1).prod(1)
    crowd = objects.crowd | (visible < _LEAST_VISIBLE * at_best)
    moved = Objects(inside.reshape(-1, 4).astype(np.float32), objects.labels, crowd)
    return moved.only(visible > 0)
