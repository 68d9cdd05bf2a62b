"""`MaskedImages`: images with their masks, which are read only when they are asked for."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks.legend import Legend
from vissl_uota.data.preprocessing import Preprocessing


@dataclass(frozen=True, eq=False)
class MaskedImages:
    """Images that each have a mask."""

    images: ImageList
    sources: list[Path]
    legend: Legend

    def __len__(self) -> int:
        return len(self.images)

    def only(self, rows: Iterable[int]) -> "MaskedImages":
        """Return the images at `rows`, in that order."""
        rows = list(rows)
        return replace(self, images=self.images.only(rows), sources=[self.sources[r] for r in rows])

    def read_as(self, preprocessing: Preprocessing) -> "MaskedImages":
        """Return the same images, to be decoded as `preprocessing` says."""
        return replace(self, images=self.images.read_as(preprocessing))

    def mask(self, row: int) -> np.ndarray:
        """Return uint8 `[height, width]` of class numbers or `IGNORE`, of its image's size."""
        with Image.open(self.sources[row]) as image:
            return np.array(image)
