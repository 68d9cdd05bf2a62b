"""How much of the subjects a kind of crop holds. It takes only geometry, and no model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random

import numpy as np

from vissl_uota.data.views.crops import RandomCrop
from vissl_uota.data.views.sampler import Steering, ViewSampler
from vissl_uota.report.subject_sample import Mapped

# A view holds a subject if they share this much of the smaller of the two.
_OVERLAP, _DRAWS = 0.25, 16
_AREAS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


@dataclass
class Coverage:
    """How well one kind of crop holds the subjects.

    Attributes:
        lost: The share of views that hold no subject, of images that have one.
        width: The median side of a subject in a view that holds it, in the view's pixels.
    """

    crop: RandomCrop
    lost: float
    width: float


def coverage(
    views: ViewSampler, images: Sequence[Mapped], steer: float = 0, largest: float = 1
) -> list[Coverage]:
    """Draw each kind of crop on `images`, and measure it. Empty if no image has a subject.

    Args:
        steer: The share of the crops that are steered.
        largest: The greatest share of its image that a subject may take, to be steered to.
    """
    rng, kinds = Random(0), [c for n, c in enumerate(views.crops) if c not in views.crops[:n]]
    sampler, widths = replace(views, crops=kinds), list[list[float]]([] for _ in kinds)
    marked = [each for each in images if len(each.boxes)]
    for image, _ in product(marked, range(_DRAWS)):
        subjects = image.boxes * np.tile(image.size, 2)
        areas = (subjects[:, 2:] - subjects[:, :2]).prod(1)
        steering = Steering(image.cells, steer, largest)
        crops = sampler.draw_crops(rng, image.size[0], image.size[1], steering)
        for (left, top, width, height, size, aspect), found in zip(crops, widths, strict=True):
            ends = np.minimum(subjects[:, 2:], (left + width, top + height))
            shared = (ends - np.maximum(subjects[:, :2], (left, top))).clip(0).prod(1)
            if (held := shared >= _OVERLAP * areas.clip(max=width * height)).any():
                found.append(size * (aspect * np.median(shared[held]) / (width * height)) ** 0.5)
    return [
        Coverage(crop, 1 - len(found) / (_DRAWS * len(marked)), float(np.median(found or [0])))
        for crop, found in zip(kinds, widths, strict=True)
        if marked
    ]


def small_share(images: Sequence[Mapped], largest: float) -> float:
    """The share of images whose largest subject's box takes no more than `largest` of them."""
    extents = (each.boxes[:, 2:] - each.boxes[:, :2] for each in images if len(each.boxes))
    return float(np.mean([each.prod(1).max() <= largest for each in extents]))


def lost_by_area(images: Sequence[Mapped]) -> dict[float, float]:
    """For some shares of an image, the share of crops of that area that hold no subject."""
    views = ViewSampler([RandomCrop(1, (area, area)) for area in _AREAS], [])
    return {each.crop.scale[0]: each.lost for each in coverage(views, images)}
