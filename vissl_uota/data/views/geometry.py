"""Where each view lies in its image, so that anything drawn over the image can be cut to match."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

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
