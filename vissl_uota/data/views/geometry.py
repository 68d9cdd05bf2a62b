"""Where each view lies in its image, so that anything drawn over the image can be cut to match."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from vissl_uota.data.preprocessing import Shape
from vissl_uota.data.views.crops import Crop
from vissl_uota.data.views.operations import Operation


class CropGeometry(NamedTuple):
    """How the views of a batch were cut from their images.

    A view is the box of its source image, resized, then mirrored from left to right if it is
    flipped, and then turned anticlockwise by its quarter turns, as `torch.rot90` does.

    Attributes:
        table: float32 `[views, images, 7]`, whose columns the properties name.
    """

    table: Tensor

    @property
    def boxes(self) -> Tensor:
        """`[views, images, 4]`: left, top, right and bottom, as shares of the image's sides."""
        return self.table[..., :4]

    @property
    def flipped(self) -> Tensor:
        """Booleans `[views, images]`: whether the box was mirrored from left to right."""
        return self.table[..., 4].bool()

    @property
    def quarter_turns(self) -> Tensor:
        """Integers `[views, images]`, from 0 to 3. A vertical flip is a flip and two turns."""
        return self.table[..., 5].long()

    @property
    def sources(self) -> Tensor:
        """Integers `[views, images]`: which image of the batch it shows, its own unless foreign."""
        return self.table[..., 6].long()

    def places(self, view: int, shape: Shape) -> tuple[Tensor, Tensor]:
        """Say where the centres of a grid of `shape` over a view lie in the view's source image.

        Returns:
            Their shares of the image's width, and of its height, each `[images, *shape]`.
        """
        down, across = ((torch.arange(n, device=self.table.device) + 0.5) / n for n in shape)
        x, y, turns = across[None], down[:, None], self.quarter_turns[view, :, None, None]
        for turn in range(3):  # undone one by one
            x, y = torch.where(turns > turn, 1 - y, x), torch.where(turns > turn, x, y)
        x = torch.where(self.flipped[view, :, None, None], 1 - x, x)
        left, top, right, bottom = self.boxes[view].T[..., None, None]
        return left + x * (right - left), top + y * (bottom - top)


def geometry_row(
    crop: Crop, operations: Sequence[Operation], width: int, height: int
) -> tuple[float, ...]:
    """Return a view's row of `CropGeometry.table`, without the source. The size is its image's."""
    flipped, turns = False, 0
    for name, _ in operations:
        if name == "turn":
            turns += 1
        elif name == "flip":  # a mirror reverses the turns before it
            flipped, turns = not flipped, -turns
        elif name == "upend":
            flipped, turns = not flipped, 2 - turns
    return *crop.as_shares(width, height), flipped, turns % 4
