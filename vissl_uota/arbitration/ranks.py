"""Collectives over the default process group, which do nothing in a single process.

None of them makes the host wait for the device.
"""

import torch
import torch.distributed as dist
from torch import Tensor


def world_size() -> int:
    """The number of ranks, which is 1 without a process group."""
    return dist.get_world_size() if dist.is_available() and dist.is_initialized() else 1


def rank() -> int:
    """This process's rank, which is 0 without a process group."""
    return dist.get_rank() if world_size() > 1 else 0


def global_sum(x: Tensor) -> Tensor:
    """Sum `x` over the ranks, in place."""
    if world_size() > 1:
        dist.all_reduce(x)
    return x


def global_max(x: Tensor) -> Tensor:
    """Take the elementwise maximum of `x` over the ranks, in place."""
    if world_size() > 1:
        dist.all_reduce(x, dist.ReduceOp.MAX)
    return x


def global_mean(total: Tensor, count: int) -> Tensor:
    """The mean over all ranks' items, given the `total` of this rank's `count` items."""
    packed = global_sum(torch.cat([total.flatten(), total.new_full((1,), count)]))
    return (packed[:-1] / packed[-1]).view_as(total)


def gather(x: Tensor, dim: int = 0) -> Tensor:
    """Every rank's `x`, joined along `dim` in rank order. All ranks must hold the same shape."""
    if world_size() == 1:
        return x
    parts = [x.new_empty(x.shape) for _ in range(world_size())]
    dist.all_gather(parts, x.contiguous())
    return torch.cat(parts, dim)
