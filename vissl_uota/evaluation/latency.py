"""How long backbones take for one image on this machine."""

import statistics
import time
from collections.abc import Sequence

import torch
from torch import Tensor, nn

_WARM_UP, _ROUNDS = 3, 15


@torch.no_grad()
def latencies(models: Sequence[tuple[nn.Module, Tensor]], device: torch.device) -> list[float]:
    """Medians in milliseconds, given each network and an input for it.

    The models take turns, so that a busy moment costs them all alike.
    """
    inputs = [example.to(device) for _, example in models]
    seconds: list[list[float]] = [[] for _ in models]
    for _ in range(_WARM_UP + _ROUNDS):
        for (network, _), image, taken in zip(models, inputs, seconds, strict=True):
            start = time.perf_counter()
            network(image).cpu()
            taken.append(time.perf_counter() - start)
    return [round(1000 * statistics.median(each[_WARM_UP:]), 2) for each in seconds]
