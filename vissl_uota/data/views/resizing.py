"""Pillow's bilinear resize on the training device, for a batch of boxes of different sizes."""

import numpy as np
import torch
from torch import Tensor


def resize_boxes(flat: Tensor, shapes: np.ndarray, shape: tuple[int, int], channels: int) -> Tensor:
    """uint8 `[boxes, *shape, channels]`, by two matrix products over all boxes.

    Args:
        flat: The boxes' bytes one after another, and then room for the widest box's row.
        shapes: `[boxes, 2]`, the height and width of each.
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
