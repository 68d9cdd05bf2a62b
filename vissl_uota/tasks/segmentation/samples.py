"""Images or tiles in the shape of the network's input, with what each pixel should become."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import cv2
import numpy as np
import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import IGNORE, MaskedImages
from vissl_uota.data.preprocessing import Shape
from vissl_uota.errors import UsageError, first_few
from vissl_uota.evaluation.features import read_batches, test_view
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.timm_models import fixed_input_size

_MOST_OBLONG = 8  # a longer strip is squeezed
_SPOTS = 4  # of each class in each sample


@dataclass
class Samples:
    """What a segmenter learns from. The arrays lie in temporary files, so they may be large.

    Attributes:
        pixels: uint8 `[n, height, width, channels]`.
        targets: Masks as uint8 `[n, height, width]`, or else logits `[n, classes, rows, columns]`.
    """

    pixels: np.ndarray
    targets: np.ndarray

    def __len__(self) -> int:
        return len(self.pixels)

    def masks(self) -> Iterator[np.ndarray]:
        """Yield each sample's class numbers, at the size of its targets."""
        return (each.argmax(0) if each.ndim == 3 else each for each in self.targets)

    @cached_property
    def areas(self) -> Tensor:
        """`[256]`, how much each class number covers in all. Ignored pixels count as none."""
        counts = np.zeros(IGNORE + 1)
        for mask in self.masks():
            counts[:IGNORE] += np.bincount(mask.ravel(), minlength=IGNORE)[:IGNORE]
        return torch.from_numpy(counts).float()

    @cached_property
    def spots(self) -> list[np.ndarray]:
        """For each class that occurs, some places of it: the sample, then y and x from 0 to 1."""
        rng, found = np.random.default_rng(0), dict[int, list[np.ndarray]]()
        for number, mask in enumerate(self.masks()):
            for kind in np.flatnonzero(np.bincount(mask.ravel())[:IGNORE]).tolist():
                places = (rng.choice(np.argwhere(mask == kind), _SPOTS) + 0.5) / mask.shape
                found.setdefault(kind, []).append(np.insert(places, 0, number, axis=1))
        return [np.concatenate(found[kind]) for kind in sorted(found)]


def on_disk(rows: Iterable[np.ndarray]) -> np.ndarray:
    """Stack arrays of one shape in a file without a name, which goes when the stack does."""
    with tempfile.TemporaryFile() as file:
        for row in rows:
            file.write(row.tobytes())
        if not file.tell():
            return np.empty(0)
        file.flush()
        return np.memmap(file, row.dtype, "r").reshape(-1, *row.shape)


def in_shape_of(model: Pretrained, masked: MaskedImages) -> Pretrained:
    """Keep the model's short side, and give its input the usual aspect of these images."""
    preprocessing = model.preprocessing
    if preprocessing.tile or fixed_input_size(model.network):
        return model
    aspect = math.exp(np.median(np.log(masked.sizes[:, 0] / masked.sizes[:, 1])))
    short, cell = min(preprocessing.shape), max(model.backbone.channels)
    longer = short * (min(max(aspect, 1 / aspect), _MOST_OBLONG) - 1)
    long = short + cell * round(longer / cell)
    height, width = (short, long) if aspect > 1 else (long, short)
    return replace(model, preprocessing=replace(preprocessing, size=height, aspect=width / height))


def views_of(images: ImageList) -> tuple[list[int], np.ndarray]:
    """Return the readable images' rows, and the network's views of them."""
    readable: list[int] = []

    def views() -> Iterator[np.ndarray]:
        for rows, batch in read_batches(images, test_view, per_batch=16):
            readable.extend(rows)
            yield from batch

    return readable, on_disk(views())


def labelled_samples(masked: MaskedImages) -> tuple[ImageList, Samples]:
    """Read the images, or their tiles, with their masks. Warn of classes too fine to be seen."""
    pieces = masked.tiled()
    rows, pixels = views_of(pieces.images)
    pieces, shape = pieces.only(rows), masked.images.preprocessing.shape
    kept = np.zeros((2, IGNORE + 1))
    samples = Samples(
        pixels, on_disk(map(partial(_resized, shape, kept), map(pieces.mask, range(len(pieces)))))
    )
    if not samples.areas.any():
        raise UsageError(f"Every pixel of the masks of {masked.images} is ignored.")
    if lost := [
        name for n, name in enumerate(masked.legend.classes) if 2 * kept[0, n] < kept[1, n]
    ]:
        console.warn(
            f"At {shape[1]} x {shape[0]} pixels, most of {first_few(lost)} is too fine to be seen. "
            f"Give a larger --size, or read the images in parts with --tile {2 * min(shape)}."
        )
    return pieces.images, samples


def _resized(shape: Shape, kept: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Add to `kept` each class's pixels that enlarging the result would restore, and all of its."""
    small = cv2.resize(mask, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    again = cv2.resize(small, mask.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    kept += [
        np.bincount(each, minlength=IGNORE + 1) for each in (mask[mask == again], mask.ravel())
    ]
    return small
