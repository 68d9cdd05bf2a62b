"""By how much a recipe's largest views usually scale the images that they are cut from."""

import math
from contextlib import suppress
from dataclasses import dataclass
from random import Random

import numpy as np

from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing, shape_of
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.evaluation.scorer import SteeringOfRow

_DRAWS = 64


@dataclass(frozen=True)
class ViewZoom:
    """A crop is a share of its image or tile, so one figure serves for images of any size.

    Attributes:
        size: The views' width and height.
        extent: The root of the area that a whole image or tile has at the views' median scale.
    """

    size: list[int]
    extent: float

    @classmethod
    def measured(
        cls, sampler: ViewSampler, images: ImageList, steering: SteeringOfRow | None
    ) -> "ViewZoom | None":
        """Draw crops on a few images or tiles. Return None if none of them can be read."""
        shapes = [shape_of(each.size, each.aspect) for each in sampler.crops]
        shape, rng, shares = max(shapes, key=math.prod), Random(0), []
        for row in range(len(images)):
            with suppress(BrokenImage):
                with images.open(row) as photo:
                    width, height = photo.width, photo.height
                steered = steering(row) if steering else None
                for _ in range(_DRAWS):
                    crop = sampler.draw_crops(rng, width, height, steered)[shapes.index(shape)]
                    shares.append(crop.width * crop.height / (width * height))
        if not shares:
            return None
        return cls([shape[1], shape[0]], math.sqrt(math.prod(shape) / np.median(shares)))

    def scales(self, sizes: np.ndarray, preprocessing: Preprocessing) -> np.ndarray:
        """Return `[n]`: the scale of images whose widths and heights are `sizes` `[n, 2]`."""
        if preprocessing.tile:
            sizes = np.minimum(sizes, shape_of(preprocessing.tile, preprocessing.aspect)[::-1])
        return self.extent / np.sqrt(sizes.prod(1, dtype=float))

    def tile_for(self, scale: float, preprocessing: Preprocessing) -> float:
        """Return the height of the tiles that the views would show at about this `scale`."""
        return self.extent / scale / math.sqrt(preprocessing.aspect)
