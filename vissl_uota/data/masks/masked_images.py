"""`MaskedImages`: images with their masks, which are read only when they are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks.legend import IGNORE, Legend
from vissl_uota.data.masks.mask_files import MaskFile
from vissl_uota.data.masks.outlines import Outlines
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.tiles import Box

MaskSource: TypeAlias = MaskFile | Outlines


@dataclass(frozen=True, eq=False)
class MaskedImages:
    """Images that each have a mask.

    Attributes:
        sources: Where each image's mask is read from.
        sizes: `[images, 2]`: each whole image's upright width and height.
    """

    images: ImageList
    legend: Legend
    sources: list[MaskSource]
    sizes: np.ndarray

    def __len__(self) -> int:
        return len(self.images)

    def only(self, rows: Iterable[int]) -> "MaskedImages":
        """Return the images at `rows`, in that order."""
        rows = list(map(int, rows))
        sources = [self.sources[row] for row in rows]
        return replace(self, images=self.images.only(rows), sources=sources, sizes=self.sizes[rows])

    def sample(self, count: int) -> "MaskedImages":
        """Return at most `count` of the images, in their order, and the same on every call."""
        return self.only(np.sort(np.random.RandomState(0).permutation(len(self))[:count]))

    def read_as(self, preprocessing: Preprocessing) -> "MaskedImages":
        """Return the same images, to be decoded as `preprocessing` says."""
        return replace(self, images=self.images.read_as(preprocessing))

    def tiled(self) -> "MaskedImages":
        """Return the tiles that the preprocessing asks for, each with its part of the mask."""
        tiles, owners = self.images.tiled()
        return replace(self.only(owners), images=tiles)

    def draw(self, count: int, among: Sequence[int] | np.ndarray) -> list[int]:
        """Return `count` random rows. Masks of one class, as most are of defects, come last."""
        mixed, plain = list[int](), list[int]()
        for row in np.random.RandomState(0).permutation(among).tolist():
            if len(mixed) == count:
                break
            classes = np.count_nonzero(np.bincount(self.mask(row).ravel())[:IGNORE])
            (mixed if classes > 1 else plain).append(row)
        return (mixed + plain)[:count]

    def mask(self, row: int) -> np.ndarray:
        """Return uint8 `[height, width]` of class numbers or `IGNORE`, of its image's size."""
        return self._part_of(self._whole_mask(row), row)

    def masks(self) -> Iterator[np.ndarray]:
        """Yield each `mask` in turn. One that several tiles share is read once."""
        for row, source in enumerate(self.sources):
            if not row or source is not self.sources[row - 1]:
                whole = self._whole_mask(row)
            yield self._part_of(whole, row)

    def _whole_mask(self, row: int) -> np.ndarray:
        return self.sources[row].read(self.legend, tuple(self.sizes[row].tolist()))

    def _part_of(self, mask: np.ndarray, row: int) -> np.ndarray:
        if not (tile := self.images.entry(row).tile):
            return mask
        box = Box(*tile)
        return mask[box.top :, box.left :][: box.height, : box.width].copy()
