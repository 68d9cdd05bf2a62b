"""Grids of features over whole images, and the part of them that lies under each view."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.preprocessing import Shape
from vissl_uota.data.views.geometry import CropGeometry


class PatchGrids(NamedTuple):
    """A grid of features for each image of a batch. Each covers its image, and has its own shape.

    Attributes:
        cells: `[images, most cells, width]`, row by row and then padded. Only their directions
            count.
        shapes: Integers `[images, 2]`: each grid's rows and columns. They are 0 where it has none.
    """

    cells: Tensor
    shapes: Tensor

    def under(self, geometry: CropGeometry, view: int, shape: Shape) -> Tensor:
        """Resample the grids bilinearly, so that they lie over one view's maps of this `shape`.

        Returns:
            `[images, *shape, width]`, with cells of unit length, or zeros for want of a grid.
        """
        sources = geometry.sources[view]
        rows, columns = self.shapes[sources].clamp(min=1).T[..., None, None]
        across, down = geometry.places(view, shape)
        cells = F.normalize(self.cells.flatten(0, 1).float(), dim=-1)
        firsts = (sources * self.cells.shape[1])[:, None, None]
        corners = [
            (firsts + row * columns + column, row_share * column_share)
            for row, row_share in _neighbours(down, rows)
            for column, column_share in _neighbours(across, columns)
        ]
        mixed = torch.stack([cells[index] * share[..., None] for index, share in corners]).sum(0)
        return F.normalize(mixed, dim=-1)


def _neighbours(places: Tensor, count: Tensor) -> list[tuple[Tensor, Tensor]]:
    """The two of `count` cells around each place from 0 to 1, and the share that each gets."""
    position = (places * count - 0.5).clamp(min=0).minimum(count - 1)
    before, share = position.long(), position.frac()
    return [(before, 1 - share), ((before + 1).minimum(count - 1), share)]
