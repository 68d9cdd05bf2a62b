"""Resizing and the photometric operations on a batch of views, on the training device.

The workers sort the views by the operation that comes next for them, so the training process only
queues kernels and never has to read anything back from the device.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.views.operations import SKIP, Operation, blur_kernel, hue_shift


@dataclass(frozen=True)
class Stage:
    """One operation on the views at `rows`, with one row of `values` for each."""

    name: str
    rows: np.ndarray
    values: np.ndarray


def schedule(operations: Sequence[Sequence[Operation]]) -> list[Stage]:
    """Turn each view's operations into stages that keep every view's own order."""
    stages = []
    for position in zip(*operations, strict=True):
        rows = defaultdict(list)
        for row, operation in enumerate(position):
            if operation is not SKIP:
                rows[operation.name].append(row)
        for name, chosen in rows.items():
            values = _parameters(name, [position[row].value for row in chosen])
            stages.append(Stage(name, np.array(chosen), values))
    return stages


def apply(views: Tensor, stages: Sequence[Stage]) -> Tensor:
    """Run `stages` on uint8 `views` of shape `[n, height, width, channels]`, in place."""
    for stage in stages:
        rows = torch.from_numpy(stage.rows).to(views.device, non_blocking=True)
        values = torch.from_numpy(stage.values).to(views.device, non_blocking=True)
        changed = _OPERATIONS[stage.name](views.index_select(0, rows), values[:, None, None])
        views.index_copy_(0, rows, changed)
    return views


def resize_boxes(flat: Tensor, shapes: np.ndarray, shape: tuple[int, int], channels: int) -> Tensor:
    """Resize boxes of different sizes as Pillow's bilinear filter does, by two matrix products.

    Args:
        flat: The boxes' bytes one after another, and then room for the widest box's row.
        shapes: `[boxes, 2]`, the height and width of each.
        shape: The views' height and width.
        channels: The number of channels.

    Returns:
        uint8 `[boxes, *shape, channels]`.
    """
    tallest, widest = shapes.max(0).tolist()
    lengths = channels * shapes.prod(1)
    table = torch.from_numpy(np.column_stack([lengths.cumsum() - lengths, shapes]))
    starts, heights, widths = table.to(flat.device, non_blocking=True)[..., None].unbind(1)
    # Each box is read as if it were the largest. What lies beyond it gets no weight.
    rows = torch.arange(tallest, device=flat.device).minimum(heights - 1)
    boxes = flat.unfold(0, channels * widest, 1)[starts + channels * widths * rows].float()
    lower = (_weights(heights, tallest, shape[0]) @ boxes).unflatten(2, (widest, channels))
    resized = torch.einsum("nxw,nywc->nyxc", _weights(widths, widest, shape[1]), lower)
    return resized.round_().to(torch.uint8, memory_format=torch.contiguous_format)


def _weights(lengths: Tensor, longest: int, size: int) -> Tensor:
    """`[boxes, size, longest]`: a triangle around each new pixel, widened when shrinking."""
    old, new = (torch.arange(n, device=lengths.device) + 0.5 for n in (longest, size))
    scale = lengths[..., None] / size
    distances = (old - new[:, None] * scale).abs_().div_(scale.clamp(min=1))
    weights = (1 - distances).clamp_(min=0).mul_(old < lengths[..., None])
    return weights.div_(weights.sum(2, keepdim=True))


def _parameters(name: str, values: list[float]) -> np.ndarray:
    if name == "hue":
        values = [hue_shift(value) for value in values]
    if name != "blur":
        return np.array(values, np.float32)[:, None]
    kernels = [blur_kernel(radius) for radius in values]
    taps = np.zeros((len(kernels), max(map(len, kernels))), np.float32)
    for row, kernel in zip(taps, kernels, strict=True):
        row[(len(row) - len(kernel)) // 2 :][: len(kernel)] = kernel
    return taps


def _luma(views: Tensor) -> Tensor:
    if views.shape[-1] != 3:
        return views.float().mean(-1, keepdim=True).round_()
    red, green, blue = views.split(1, dim=-1)
    return (red * 0.299).add_(green, alpha=0.587).add_(blue, alpha=0.114).round_()


def _blend(base: Tensor, views: Tensor, factor: Tensor) -> Tensor:
    return torch.addcmul(base, views - base, factor).clamp_(0, 255).byte()


def _contrast(views: Tensor, factor: Tensor) -> Tensor:
    return _blend(_luma(views).mean((1, 2), keepdim=True).round_(), views, factor)


def _hue(views: Tensor, shift: Tensor) -> Tensor:
    """Through 8-bit HSV, where a full turn of the hue is 255 and the shift wraps at 256."""
    if views.shape[-1] != 3:
        return views
    red, green, blue = views.float().split(1, dim=-1)
    value = torch.maximum(torch.maximum(red, green), blue)
    chroma = value - torch.minimum(torch.minimum(red, green), blue)
    unless_red = torch.where(value == green, blue - red + 2 * chroma, red - green + 4 * chroma)
    sixths = torch.where(value == red, green - blue, unless_red) / chroma.clamp_min(1)
    sixths = ((sixths % 6 * (255 / 6)).floor_() + shift) % 256 * (6 / 255)
    sector = (sixths + torch.arange(5, 0, -2, device=views.device)) % 6
    fall = torch.minimum(sector, 4 - sector).clamp_(0, 1)
    return torch.addcmul(value, chroma, fall, value=-1).round_().byte()


def _blur(views: Tensor, kernels: Tensor) -> Tensor:
    count, height, width, channels = views.shape
    kernels = kernels.expand(count, channels, 1, -1).reshape(channels * count, 1, 1, -1)
    reach = kernels.shape[-1] // 2
    padded = views.index_select(1, _mirror(height, reach, views.device))
    padded = padded.index_select(2, _mirror(width, reach, views.device))
    planes = padded.permute(0, 3, 1, 2).flatten(0, 1)[None].float()
    planes = F.conv2d(planes, kernels, groups=len(kernels))
    planes = F.conv2d(planes, kernels.mT, groups=len(kernels))
    return planes.round_().byte().reshape(count, channels, height, width).permute(0, 2, 3, 1)


def _mirror(length: int, reach: int, device: torch.device) -> Tensor:
    """Indices that pad a side by mirroring it, the edge pixel included."""
    index = torch.arange(-reach, length + reach, device=device) % (2 * length)
    return torch.minimum(index, 2 * length - 1 - index)


_OPERATIONS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "flip": lambda views, _: views.flip(2),
    "upend": lambda views, _: views.flip(1),
    "turn": lambda views, _: views.rot90(1, (1, 2)),
    "brightness": lambda views, factor: (views * factor).clamp_(max=255).byte(),
    "contrast": _contrast,
    "saturation": lambda views, factor: _blend(_luma(views), views, factor),
    "hue": _hue,
    "grey": lambda views, _: _luma(views).byte().expand_as(views),
    "blur": _blur,
    "solarize": lambda views, threshold: torch.where(views < threshold, views, ~views),
}
