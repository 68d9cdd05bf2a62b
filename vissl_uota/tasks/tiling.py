"""Overlapping tiles along one axis of an image, and how their logits are blended.

An image that is squeezed whole is the case of a single tile. All of this can be traced with
lengths that are tensors, so `predict` and an ONNX file share it.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from vissl_uota.data.preprocessing import Preprocessing, shape_of

_PARTS = 4  # neighbours overlap by at least one of so many parts of a tile, and fade over one
_BOTH_WAYS = torch.tensor([-1.0, 1.0])


class Taps(NamedTuple):
    """For each pixel along an axis, the four cells whose weighted sum gives its logits.

    They are the two nearest cells of each of two tiles.

    Attributes:
        cells: `[length, 4]`, counted through all tiles' cells, laid end to end.
        weights: `[length, 4]`, each row of which sums to 1.
        last_tile: `[length]`, the later of the two tiles. It never falls.
    """

    cells: Tensor
    weights: Tensor
    last_tile: Tensor


class Tiling:
    """The fewest evenly spaced tiles of `side` pixels that cover `length`, with their overlap.

    Attributes:
        side: The tiles' length. It is the whole `length` if that is shorter, or `side` is None.
        starts: `[tiles]`, each one's first pixel.
    """

    def __init__(self, length: int, side: int | None) -> None:
        self.length, self.side, self.count = length, length, 1
        if side:
            longest_step = side - side // _PARTS
            self.side = shorter(length, side)
            self.count = (length - self.side + longest_step - 1) // longest_step + 1
        self._step = _number(length - self.side) / _number(self.count - 1).clamp_min(1)
        # In whole numbers, since a runtime without float64 would round some halves the other way.
        gaps = torch.as_tensor(self.count - 1).clamp_min(1)
        self.starts = (2 * torch.arange(self.count) * (length - self.side) + gaps) // (2 * gaps)

    def spans(self) -> Tensor:
        """Return the places of each tile's pixels, `[tiles, side]`."""
        return self.starts[:, None] + torch.arange(self.side)

    def cores(self) -> Tensor:
        """Return `[tiles, 2]`: from and to where each tile is the one whose middle is nearest."""
        between = (self.starts[:, None] + _number(self.side) / 2) + self._step / 2 * _BOTH_WAYS
        places = torch.arange(self.count)
        outermost = torch.stack([places == 0, places == _number(self.count - 1)], 1)
        return torch.where(outermost, _BOTH_WAYS * torch.inf, between)

    def taps(self, cells: int) -> Taps:
        """Resize bilinearly from so many `cells` a tile, and fade from each tile into the next.

        The fade lies in the middle of their overlap. So a tile has no say at its inner edges, where
        it lacks context, and the logits have no jump.
        """
        pixels, side = torch.arange(self.length) + 0.5, _number(self.side)
        last = _number(self.count - 1)
        before = ((pixels - side / 2) / self._step.clamp_min(1)).floor()
        before = before.minimum(last - 1).clamp_min(0)
        tiles = torch.stack([before, (before + 1).minimum(last)], 1).long()
        starts = self.starts[tiles]
        middle = (starts.sum(1) + side) / 2
        fade = ((pixels - middle) * _PARTS / side + 0.5).clamp(0, 1)
        shares = torch.stack([1 - fade, fade], 1)

        places = ((pixels[:, None] - starts) * cells / side - 0.5).clamp(0, cells - 1)
        lower, rest = places.floor().long(), places - places.floor()
        nearest = [tiles * cells + each for each in (lower, (lower + 1).clamp_max(cells - 1))]
        weights = [shares * (1 - rest), shares * rest]
        return Taps(torch.cat(nearest, 1), torch.cat(weights, 1), tiles[:, 1])


def tilings(height: int, width: int, preprocessing: Preprocessing) -> tuple[Tiling, Tiling]:
    """Return how an image of this size is divided from top to bottom, and from left to right."""
    tile = preprocessing.tile
    tall, wide = shape_of(tile, preprocessing.aspect) if tile else (None, None)
    return Tiling(height, tall), Tiling(width, wide)


def shorter(length: int, side: int) -> int:
    """Return the less of the two. `min` would fix a trace at its example's choice."""
    return (length + side - abs(length - side)) // 2


def planes_of(levels: Tensor) -> Tensor:
    """Turn images `[n, height, width, channels]` into float32 `[n, channels, height, width]`."""
    return levels.float().permute(0, 3, 1, 2)


def pixel_centres(planes: Tensor) -> tuple[Tensor, Tensor]:
    """Return the middles of the rows and the columns of `[n, channels, h, w]`: 0.5, 1.5 and so on.

    They are `[1, 1, h, 1]` and `[1, 1, w, 1]`. The pixels are counted, because OpenCV 4 runs no
    graph that asks for the shape of an input of any size.
    """
    column, row = planes[:1, :1, :, :1], planes[:1, :1, :1].transpose(2, 3)
    down, across = ((0 * line + 1).cumsum(2) - 0.5 for line in (column, row))
    return down, across


def length_of(centres: Tensor) -> Tensor:
    """Return the number of `pixel_centres` along one axis, `[1, 1, 1, 1]`."""
    return centres.amax(2, keepdim=True) + 0.5


def _number(size: int) -> Tensor:
    return torch.as_tensor(size).float()
