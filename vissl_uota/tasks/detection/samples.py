"""Annotated images at about the scale of the network's input, ready to cut crops from."""

import tempfile
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vissl_uota.data.boxes.boxed_images import BoxedImages, Objects
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.crops import Crop, cut
from vissl_uota.tasks.detection.input_size import input_scales


@dataclass
class Samples:
    """What a detector learns from. The pixels lie in a temporary file, so they may be many.

    Attributes:
        pixels: Each whole image, as uint8 `[height, width, channels]`.
        objects: Each one's objects, in those pixels.
        zooms: `[images, 2]`: by how much the input stretches each one's width and height.
    """

    pixels: list[np.ndarray]
    objects: list[Objects]
    zooms: np.ndarray

    @classmethod
    def of(cls, boxed: BoxedImages) -> "Samples":
        """Read the images, and shrink those that the input shrinks. None is enlarged here."""
        shapes = []
        with tempfile.TemporaryFile() as file:
            for row in range(len(boxed)):
                file.write((pixels := _shrunk(boxed.images, row)).tobytes())
                shapes.append(pixels.shape)
            file.flush()
            values = np.asarray(np.memmap(file, np.uint8, "r"))
        parts = np.split(values, np.prod(shapes, 1).cumsum()[:-1])
        shrinking = np.array(shapes)[:, 1::-1] / boxed.sizes
        pairs = zip(boxed.objects, np.tile(shrinking, 2).astype(np.float32), strict=True)
        return cls(
            [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)],
            [each._replace(boxes=each.boxes * factors) for each, factors in pairs],
            input_scales(boxed.images.preprocessing, boxed.sizes) / shrinking,
        )

    def __len__(self) -> int:
        return len(self.pixels)

    def without(self, rows: list[int]) -> "Samples":
        """Return the other samples."""
        kept = np.delete(np.arange(len(self)), rows).tolist()
        pixels, objects = [self.pixels[n] for n in kept], [self.objects[n] for n in kept]
        return Samples(pixels, objects, self.zooms[kept])

    @cached_property
    def spots(self) -> list[np.ndarray]:
        """For each class that occurs, its objects: the sample's number, then the box."""
        counted = [each.only(~each.crowd) for each in self.objects]
        rows = np.concatenate([np.insert(e.boxes, 0, n, axis=1) for n, e in enumerate(counted)])
        labels = np.concatenate([each.labels for each in counted])
        return [rows[labels == label] for label in np.unique(labels)]


def _shrunk(images: ImageList, row: int) -> np.ndarray:
    with images.open(row) as photo:
        size = np.array([[photo.width, photo.height]])
        scales = input_scales(images.preprocessing, size).clip(max=1)
        width, height = (size * scales)[0].round().clip(1).astype(int).tolist()
        whole = Crop(0, 0, photo.width, photo.height, height, width / height)
        return cut(photo, [whole], images.preprocessing.interpolation)[0]
