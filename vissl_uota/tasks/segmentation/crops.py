"""The random crops that a segmenter is finetuned on.

None is mirrored: that could change a class, such as the left lane, and it gained nothing.
"""

import math
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.preprocessing import Shape, whole_cells
from vissl_uota.models.backbone import Backbone
from vissl_uota.models.timm_models import fixed_input_size
from vissl_uota.tasks.finetuning import relit
from vissl_uota.tasks.segmentation.samples import Samples

_SIDE_SHARE, _LEAST_SIDE, _MOST_SIDE = 2 / 3, 96, 384
_ZOOM, _STRETCH = (0.85, 1.3), 1.15
# So many of the crops show a class that is drawn with equal chances, however rare it is.
_AIMED_SHARE = 0.5


class Crops(NamedTuple):
    """A batch of crops.

    Attributes:
        pixels: `[n, channels, height, width]`, from 0 to 1.
        targets: Class numbers `[n, height, width]`, or logits `[n, classes, height, width]`.
    """

    pixels: Tensor
    targets: Tensor


def crop_shape(backbone: Backbone, shape: Shape) -> Shape:
    """Return the shape of the crops for inputs of `shape`. Small ones make for cheap steps."""
    if fixed_input_size(backbone.model):
        return shape
    cell = max(backbone.channels)
    side = min(max(min(shape) * _SIDE_SHARE, _LEAST_SIDE), _MOST_SIDE)
    side = whole_cells(side, cell)
    return min(side, shape[0]), min(side, shape[1])


def draw_crops(
    samples: Samples, count: int, shape: Shape, rng: np.random.Generator, device: torch.device
) -> Crops:
    """Cut `count` crops of `shape`, at about the scale at which the whole input is seen."""
    numbers, places = zip(*(_draw_box(samples, shape, rng) for _ in range(count)), strict=True)
    boxes = torch.tensor(places, dtype=torch.float32, device=device)
    grid = F.affine_grid(boxes, [count, 1, *shape], align_corners=False)

    def cut(maps: Tensor, mode: str) -> Tensor:
        return F.grid_sample(maps.float(), grid, mode, "border", align_corners=False)

    pixels, targets = (
        torch.from_numpy(np.array(each[list(numbers)])).to(device)
        for each in (samples.pixels, samples.targets)
    )
    levels = relit(cut(pixels.movedim(3, 1), "bilinear") / 255, rng)
    if targets.is_floating_point():
        return Crops(levels, cut(targets, "bilinear"))
    return Crops(levels, cut(targets[:, None], "nearest")[:, 0].long())


def _draw_box(
    samples: Samples, shape: Shape, rng: np.random.Generator
) -> tuple[int, list[list[float]]]:
    """Return a sample's number, and a box in it as `affine_grid` takes one."""
    zoom = math.exp(rng.uniform(*np.log(_ZOOM)))
    stretch = _STRETCH ** (rng.uniform(-0.5, 0.5) * np.array([1, -1]))
    sides = np.minimum(1, np.divide(shape, samples.pixels.shape[1:3]) * stretch / zoom)
    number, spot = rng.integers(len(samples)), rng.random(2)
    if rng.random() < _AIMED_SHARE:
        number, *spot = rng.choice(samples.spots[rng.integers(len(samples.spots))])
    corner = np.clip(spot - sides * rng.uniform(0.1, 0.9, 2), 0, 1 - sides)
    (height, width), (y, x) = sides, 2 * corner + sides - 1
    return int(number), [[width, 0, x], [0, height, y]]
