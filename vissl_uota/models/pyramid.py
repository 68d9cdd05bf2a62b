"""A light feature pyramid, which joins any backbone's deep maps into one fine map."""

from collections.abc import Mapping

import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota.data.preprocessing import Shape

STRIDE, WIDTH = 8, 128


def cells_of(shape: Shape, stride: int = STRIDE) -> Shape:
    """Return the rows and columns of a map at `stride`, for an input of this height and width."""
    return -(-shape[0] // stride), -(-shape[1] // stride)


def deep_strides(channels: Mapping[int, int]) -> list[int]:
    """Return the strides of a backbone's maps from `STRIDE` on, or else that of its deepest."""
    return [stride for stride in channels if stride >= STRIDE] or [max(channels)]


def resized(maps: Tensor, shape: Shape) -> Tensor:
    """Stretch maps `[n, channels, h, w]` over `shape`, bilinearly."""
    if tuple(maps.shape[2:]) == tuple(shape):
        return maps
    return F.interpolate(maps, shape, mode="bilinear", align_corners=False)


class Pyramid(nn.Module):
    """Sums a backbone's maps of stride 8 and more, and smooths the sum with one convolution.

    Args:
        channels: The channels of the backbone's maps, by stride. A plain ViT has only one map.
    """

    def __init__(self, channels: Mapping[int, int]) -> None:
        super().__init__()
        self.strides = deep_strides(channels)
        self.laterals = nn.ModuleList(normed_convolution(channels[s], WIDTH) for s in self.strides)
        self.smooth = normed_convolution(WIDTH, WIDTH, 3)

    def forward(self, maps: Mapping[int, Tensor], shape: Shape) -> Tensor:
        """Turn the maps of images of this `shape` into `[n, WIDTH, *cells_of(shape)]`."""
        levels = zip(self.strides, self.laterals, strict=True)
        first, *others = (resized(layer(maps[s]), cells_of(shape)) for s, layer in levels)
        joined = sum(others, first)
        return joined + self.smooth(F.relu(joined))


def normed_convolution(inputs: int, outputs: int, side: int = 1) -> nn.Module:
    """Return a convolution that keeps a map's size, followed by batch norm."""
    convolution = nn.Conv2d(inputs, outputs, side, padding=side // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))
