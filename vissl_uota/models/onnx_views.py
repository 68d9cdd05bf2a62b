"""Cutting and resizing as `embed` does, in operations that ONNX has for images of any size."""

import torch
from torch import Tensor

from vissl_uota.data.views.crops import Shape


def number(size: int) -> Tensor:
    """A size as a tensor, so that the exporter does not fix it at the example's."""
    return torch.full((), size, dtype=torch.int64)


def tiles_of(images: Tensor, shape: Shape) -> Tensor:
    """From `[n, height, width, channels]` to the tiles of `tiles.grid`, image by image."""
    rows, columns = (_spans(images.shape[1 + axis], shape[axis]) for axis in (0, 1))
    return images[:, rows][:, :, :, columns].transpose(2, 3).flatten(0, 2)


def _spans(length: int, side: int) -> Tensor:
    """`[tiles, pixels]`: the places of each tile's pixels along one axis."""
    count = (length + side - 1) // side
    step = (number(length) - side).clamp_min(0).double() / (number(count) - 1).clamp_min(1)
    starts = (torch.arange(count) * step).round().long()
    return starts[:, None] + torch.arange(torch.sym_min(length, side))


def resized(levels: Tensor, shape: Shape, interpolation: str) -> Tensor:
    """`[n, height, width, channels]` as Pillow resizes it. Its rarer filters become bicubic."""
    planes = levels.permute(0, 3, 1, 2)
    for side in reversed(shape):
        weights = _filter(planes.shape[3], side, interpolation)
        planes = (planes @ weights + 0.5).floor().clamp(0, 255).transpose(2, 3)
    return planes.permute(0, 2, 3, 1)


def _filter(length: int, side: int, interpolation: str) -> Tensor:
    """`[length, side]`: the share of each old pixel in each new one."""
    scale = number(length) / side
    offsets = torch.arange(length)[:, None] + 0.5 - (torch.arange(side) + 0.5) * scale
    x = offsets.abs() / scale.clamp_min(1)
    if interpolation == "bilinear":
        weights = (1 - x).clamp_min(0)
    else:
        outer = -0.5 * (x - 1) * (x - 2).clamp_max(0).square()
        weights = torch.where(x < 1, (1.5 * x - 2.5) * x.square() + 1, outer)
    return weights / weights.sum(0)
