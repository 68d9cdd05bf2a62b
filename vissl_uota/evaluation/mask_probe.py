"""How well a frozen backbone segments, by a linear probe that learns from a few masks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import cv2
import numpy as np
import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import IGNORE
from vissl_uota.data.tiles import Box
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.cell_probe import CellProbe, Cells
from vissl_uota.evaluation.frozen_maps import FrozenMaps
from vissl_uota.evaluation.mask_scores import areas, confusion
from vissl_uota.evaluation.splits import Trial

_CELLS, _LEAST_CELLS = 12_000, 16  # that a probe learns from: in all, and of each view
_MOST_LEARNT_VIEWS = 500
_FINEST = 2  # a larger mask is sampled at this many times the view's size


class Masks(Protocol):
    """Images and their masks, as in `MaskedImages`."""

    @property
    def images(self) -> ImageList: ...

    def mask(self, row: int) -> np.ndarray: ...


class _Piece(NamedTuple):
    """An image or a tile as the network sees it. A pixel of `mask` stands for `area` of its own."""

    view: np.ndarray
    mask: np.ndarray
    area: float


@dataclass(frozen=True)
class MaskProbe:
    """Fits probes to a network's maps, and tests them. It holds only one map at a time.

    Attributes:
        classes: How many there are.
        most_tiles: Of each image, only so many tiles are used, those with the most classes.
        quiet: There is no progress bar.
    """

    maps: FrozenMaps
    classes: int
    most_tiles: int | None = None
    quiet: bool = False

    def run(self, trials: Sequence[Trial], train: Masks, test: Masks) -> Tensor:
        """Return the `areas` `[trials, test images, 3, classes]`, in the masks' own pixels.

        They are zero where a trial does not test an image, or where the image is broken.
        """
        rows = range(len(test.images))
        tested = [set(rows if each.test is None else each.test.tolist()) for each in trials]
        counts = torch.zeros(len(trials), len(rows), 3, self.classes, dtype=torch.float64)
        with console.progress_bar(self.quiet) as bar:
            learnt = bar.track([each.train.tolist() for each in trials], description="probes")
            probes = [self._fit(train, each) for each in learnt]
            for row in bar.track(sorted(set().union(*tested)), description="masks"):
                for view, mask, area in self._pieces(test, row, self.most_tiles):
                    cells = self.maps(view)
                    for number in (n for n, own in enumerate(tested) if row in own):
                        predicted = probes[number].predict(cells, mask.shape)
                        counts[number, row] += area * areas(
                            confusion(predicted, mask, self.classes)
                        )
        return counts

    def _fit(self, train: Masks, rows: list[int]) -> CellProbe:
        most_tiles = self.most_tiles or max(1, _MOST_LEARNT_VIEWS // len(rows))
        parts: list[Cells] = []
        for row in rows:
            pieces = list(self._pieces(train, row, most_tiles))
            for view, mask, _ in pieces:
                most = max(_LEAST_CELLS, _CELLS // (len(rows) * len(pieces)))
                parts.append(Cells.sampled(self.maps(view), mask, self.classes, most, len(parts)))
        if not any(len(part.features) for part in parts):
            raise UsageError(
                f"There is nothing to learn from {train.images.path(rows[0])} and the images drawn "
                "with it: each is broken, or all of its mask is ignored."
            )
        return CellProbe.fit(Cells(*map(torch.cat, zip(*parts, strict=True))))

    def _pieces(self, masks: Masks, row: int, most: int | None) -> Iterator[_Piece]:
        """Yield the image, or its tiles that hold a class. A broken image yields nothing."""
        images = masks.images.only([row]).read_as(self.maps.preprocessing).tiled()[0]
        with suppress(BrokenImage):
            for number, mask in _parts_of(masks.mask(row), images)[:most]:
                with images.open(number) as photo:
                    view = self.maps.view(photo)
                yield _piece(view, mask)


def _parts_of(mask: np.ndarray, tiles: ImageList) -> list[tuple[int, np.ndarray]]:
    """Return each tile's number and mask, those with the most classes first.

    Where tiles overlap, a pixel counts in the first one only. A tile without a class is left out.
    """
    left_over, parts = mask.copy(), []
    for number in np.random.RandomState(0).permutation(len(tiles)).tolist():
        box = Box(*tiles.entry(number).tile or (0, 0, 0, *mask.shape[::-1]))
        part = left_over[box.top : box.top + box.height, box.left : box.left + box.width]
        if classes := np.count_nonzero(np.bincount(part.ravel())[:IGNORE]):
            parts.append((classes, number, part.copy()))
        part[:] = IGNORE
    return [(number, part) for _, number, part in sorted(parts, key=lambda each: -each[0])]


def _piece(view: np.ndarray, mask: np.ndarray) -> _Piece:
    height, width = (min(mask.shape[axis], _FINEST * view.shape[axis]) for axis in (0, 1))
    sampled = cv2.resize(mask, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
    return _Piece(view, sampled, mask.size / sampled.size)
