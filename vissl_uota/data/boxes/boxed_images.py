"""`BoxedImages`: annotated images with their checked boxes, whatever format those came in."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing


class BoxClass(NamedTuple):
    """A class of objects, with the id that COCO JSON gives it."""

    id: int
    name: str


class Objects(NamedTuple):
    """The `k` objects of one image. An image with none is a negative.

    Attributes:
        boxes: float32 `[k, 4]`: left, top, right and bottom in the upright image's pixels. Each
            has an area, and lies within the image.
        labels: int64 `[k]`: each one's place in the list of classes.
        crowd: bool `[k]`: the box is a region in which detections are neither right nor wrong.
    """

    boxes: np.ndarray
    labels: np.ndarray
    crowd: np.ndarray

    def only(self, kept: np.ndarray) -> "Objects":
        """Return the objects that a mask or a list of places selects."""
        return Objects(*(each[kept] for each in self))


@dataclass(frozen=True, eq=False)
class BoxedImages:
    """Readable images that have been annotated.

    Attributes:
        objects: Those of each image.
        sizes: `[images, 2]`: each image's upright width and height.
    """

    images: ImageList
    classes: list[BoxClass]
    objects: list[Objects]
    sizes: np.ndarray

    def __len__(self) -> int:
        return len(self.images)

    def only(self, rows: Iterable[int]) -> "BoxedImages":
        """Return the images at `rows`, in that order."""
        rows = list(map(int, rows))
        objects = [self.objects[row] for row in rows]
        return replace(self, images=self.images.only(rows), objects=objects, sizes=self.sizes[rows])

    def read_as(self, preprocessing: Preprocessing) -> "BoxedImages":
        """Return the same images, to be decoded as `preprocessing` says."""
        return replace(self, images=self.images.read_as(preprocessing))


@dataclass(frozen=True)
class BoxData:
    """What a detector is fitted on, and tested on. Both have the same classes.

    Attributes:
        val: The held-out images that are annotated, if there are any.
        unannotated: The train images that were never annotated, if there are any.
        about: Which images `train` holds, as in "50 images with 412 boxes in cars.json".
    """

    train: BoxedImages
    val: BoxedImages | None
    unannotated: ImageList | None
    about: str
