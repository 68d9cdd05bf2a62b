"""The layers that turn a backbone's maps into a box and class scores for each cell."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchvision.models.detection.fcos import FCOSClassificationHead, FCOSRegressionHead

from vissl_uota.data.preprocessing import Shape
from vissl_uota.models.pyramid import STRIDE, WIDTH, Pyramid, cells_of, normed_convolution, resized

LEVELS = (4, 8, 16, 32)  # the strides that a detector may have
_HEAD_WIDTH, _HEAD_CONVOLUTIONS = 64, 2
# The head's outputs are logarithms of the distances to a box's sides, as in FCOS's paper. Plain
# distances, as torchvision takes them, jump by more than a small object's size at each early step.
_LEAST_DISTANCE, _DOUBLING, _FIRST_OUTPUT, _MOST_OUTPUT = 1 / 16, 2.0, 10.0, 22.0


class Candidates(NamedTuple):
    """What each of the `c` cells of all levels says, in `n` images.

    Attributes:
        boxes: `[n, c, 4]`: left, top, right and bottom, in the input's pixels.
        logits: `[n, c, classes]`. Their sigmoids are the scores.
    """

    boxes: Tensor
    logits: Tensor


def cell_centres(shape: Shape, strides: Sequence[int]) -> Tensor:
    """Return `[c, 3]`: each cell's x and y in an input of `shape`, and its stride."""
    levels = []
    for stride in strides:
        cells = zip(cells_of(shape, stride), shape, strict=True)
        ys, xs = ((torch.arange(count) + 0.5) * (side / count) for count, side in cells)
        levels.append(torch.cartesian_prod(ys, xs).flip(1))
        levels[-1] = F.pad(levels[-1], (0, 1), value=stride)
    return torch.cat(levels)


class DetectionNetwork(nn.Module):
    """The pyramid, and on it torchvision's FCOS head for each level.

    Args:
        channels: The channels of the backbone's maps, by stride.
        classes: How many classes there are.
        strides: Those of `LEVELS` at which boxes are predicted.
    """

    def __init__(self, channels: Mapping[int, int], classes: int, strides: Sequence[int]) -> None:
        super().__init__()
        self.pyramid, self.strides = Pyramid(channels), list(strides)
        self.levels = nn.ModuleList(_Level(channels, classes, stride) for stride in strides)

    def forward(self, maps: Mapping[int, Tensor], shape: Shape) -> Candidates:
        """Return the candidates in images of this `shape`, in the order of `cell_centres`."""
        joined = self.pyramid(maps, shape)
        found = zip(*(level(joined, maps, shape) for level in self.levels), strict=True)
        outputs, logits = (torch.cat(each, 1).float() for each in found)
        distances = _LEAST_DISTANCE * 2 ** (outputs.clamp(max=_MOST_OUTPUT) / _DOUBLING)
        centres, strides = cell_centres(shape, self.strides).to(logits.device).split(2, 1)
        before, after = (distances * strides).split(2, 2)
        return Candidates(torch.cat([centres - before, centres + after], 2), logits)


class _Level(nn.Module):
    """The head at one stride.

    It has batch norm in place of FCOS's group norm, whose statistics would differ between the small
    crops that it learns from and whole images. So levels cannot share their head.
    """

    def __init__(self, channels: Mapping[int, int], classes: int, stride: int) -> None:
        super().__init__()
        self.stride = stride
        self.context = normed_convolution(WIDTH, _HEAD_WIDTH)
        # The backbone's own map knows edges that the pyramid has smoothed away.
        self.own_stride = min(channels, key=lambda each: (max(each / stride, stride / each), each))
        self.own = normed_convolution(channels[self.own_stride], _HEAD_WIDTH)
        layers = {"num_convs": _HEAD_CONVOLUTIONS, "norm_layer": nn.BatchNorm2d}
        self.classes = FCOSClassificationHead(_HEAD_WIDTH, 1, classes, **layers)
        self.boxes = FCOSRegressionHead(_HEAD_WIDTH, 1, **layers)
        nn.init.constant_(self.boxes.bbox_reg.bias, _FIRST_OUTPUT)

    def forward(
        self, joined: Tensor, maps: Mapping[int, Tensor], shape: Shape
    ) -> tuple[Tensor, Tensor]:
        if self.stride > STRIDE:
            joined = F.avg_pool2d(joined, self.stride // STRIDE, ceil_mode=True)
        cells = cells_of(shape, self.stride)
        own = resized(self.own(maps[self.own_stride]), cells)
        level = F.relu(resized(self.context(joined), cells) + own)
        with torch.autocast(level.device.type, enabled=False):  # bfloat16 is too coarse for boxes
            outputs, quality = self.boxes([level.float()])
        return outputs, self.classes([level]) + quality
