"""A TRANSFORMS list, read into the one parameter sampler that both fast pipelines use."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from vissl_uota.arbitration.subjects import pick_subject
from vissl_uota.data.preprocessing import shape_of
from vissl_uota.data.views.crops import Crop, RandomCrop
from vissl_uota.data.views.operations import Operation, Step, draw_all
from vissl_uota.data.views.transforms import Transform, crops_and_steps


class Steering(NamedTuple):
    """An image's subject map, the chance that its crops follow it, and `pick_subject`'s limit."""

    cells: np.ndarray
    share: float
    largest: float = 1


@dataclass(frozen=True)
class ViewSampler:
    """For each view, how its crop and its photometric operations are drawn."""

    crops: Sequence[RandomCrop]
    steps: Sequence[Sequence[Step]]

    @classmethod
    def of(cls, transforms: Sequence[Transform]) -> "ViewSampler":
        """Build it from a TRANSFORMS list. See `crops_and_steps` for the lists that qualify."""
        return cls(*crops_and_steps(transforms))

    def draw_crops(
        self, rng: Random, width: int, height: int, steering: Steering | None = None
    ) -> list[Crop]:
        """Draw each view's crop. Steered ones are drawn as if one subject were the whole image.

        A draw steers all views or none: a stray view among steered ones would be pulled to them.
        """
        subject = None
        if steering and rng.random() < steering.share:
            heights, widths = zip(*(shape_of(c.size, c.aspect) for c in self.crops), strict=True)
            least = max(widths), max(heights)
            subject = pick_subject(steering.cells, rng, (width, height), least, steering.largest)
        left, top, width, height = subject or (0, 0, width, height)
        return [crop.draw(rng, width, height, left, top) for crop in self.crops]

    def draw_operations(self, rng: Random) -> list[list[Operation]]:
        """Draw each view's flips, turns and changes of colour, in their order."""
        return [draw_all(steps, rng) for steps in self.steps]
