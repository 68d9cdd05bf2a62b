"""Images or tiles in the shape of the network's input, with what each pixel should become."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import IGNORE, MaskedImages
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.reading import read_batches, test_view
from vissl_uota.tasks.segmentation.input_size import resized_mask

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


def views_of(images: ImageList) -> tuple[list[int], np.ndarray]:
    """Return the readable images' rows, and the network's views of them."""
    readable: list[int] = []

    def views() -> Iterator[np.ndarray]:
        for rows, batch in read_batches(images, test_view, per_batch=16):
            readable.extend(rows)
            yield from batch

    return readable, on_disk(views())


def labelled_samples(masked: MaskedImages) -> tuple[ImageList, Samples]:
    """Read the images, or their tiles, with their masks."""
    pieces, shape = masked.tiled(), masked.images.preprocessing.shape
    rows, pixels = views_of(pieces.images)
    pieces = pieces.only(rows)
    samples = Samples(pixels, on_disk(resized_mask(mask, shape) for mask in pieces.masks()))
    if not samples.areas.any():
        raise UsageError(f"Every pixel of the masks of {masked.images} is ignored.")
    return pieces.images, samples
