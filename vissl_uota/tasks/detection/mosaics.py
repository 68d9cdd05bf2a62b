"""A step's crops, laid side by side as one image.

In a small crop alone, every cell of a deep map is near an edge, unlike in the whole images
that the detector will be shown.
"""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.boxes.boxed_images import Objects
from vissl_uota.data.preprocessing import Shape
from vissl_uota.tasks.detection.crops import Cropper
from vissl_uota.tasks.detection.samples import Samples
from vissl_uota.tasks.finetuning import relit

_PIXELS_A_STEP, _FEWEST_CROPS, _MOST_CROPS = 150_000, 2, 16


class Mosaics(NamedTuple):
    """Draws batches of `batch` images, each of which is a grid of `rows` by `columns` crops."""

    cropper: Cropper
    batch: int
    rows: int
    columns: int

    @classmethod
    def of(cls, cropper: Cropper, joined: bool) -> "Mosaics":
        """Fill a step with crops. They stay apart unless they may be `joined`."""
        crops = min(max(_PIXELS_A_STEP / math.prod(cropper.shape), _FEWEST_CROPS), _MOST_CROPS)
        if not joined:
            return cls(cropper, round(crops), 1, 1)
        rows = round(math.sqrt(crops))
        return cls(cropper, 1, rows, round(crops / rows))

    @property
    def shape(self) -> Shape:
        """The height and width of each image."""
        return self.rows * self.cropper.shape[0], self.columns * self.cropper.shape[1]

    def draw(
        self, samples: Samples, rng: np.random.Generator, device: torch.device
    ) -> tuple[Tensor, list[Objects]]:
        """Return images `[batch, channels, *shape]` from 0 to 1, and each one's objects."""
        grid = self.batch, self.rows, self.columns
        crops = {place: self.cropper.draw(samples, rng) for place in np.ndindex(grid)}
        pixels = torch.from_numpy(np.stack([each for each, _ in crops.values()])).to(device)
        levels = relit(pixels.movedim(3, 1) / 255, rng).unflatten(0, grid)
        images = levels.permute(0, 3, 1, 4, 2, 5).flatten(4, 5).flatten(2, 3)
        parts: list[list[Objects]] = [[] for _ in range(self.batch)]
        for (number, row, column), (_, objects) in crops.items():
            corner = np.multiply((column, row), self.cropper.shape[::-1], dtype=np.float32)
            parts[number].append(objects._replace(boxes=objects.boxes + np.tile(corner, 2)))
        return images, [Objects(*map(np.concatenate, zip(*each, strict=True))) for each in parts]
