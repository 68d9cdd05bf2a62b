"""From the features of an image's tiles to those of the image."""

from collections.abc import Sequence

import torch
from torch import Tensor

# The mean suits a class that shows all over an image. It dilutes what only one tile shows, such as
# a small defect, which the maximum keeps.
_POOLINGS = {"mean": torch.mean, "max": torch.amax}
TILE_POOLINGS = tuple(_POOLINGS)


def pool_tiles(features: Tensor, poolings: Sequence[str]) -> Tensor:
    """From `[tiles, width]` to `[1, len(poolings) * width]`."""
    return torch.cat([_POOLINGS[name](features, 0, keepdim=True) for name in poolings], 1)  # type: ignore[operator]
