"""How fast each part of a trained backbone may learn."""

import statistics
from collections.abc import Mapping

import torch
from torch import Tensor

STAGES = 5
_WITHOUT_BATCH_NORM = 0.25


def stage_of(number: int, count: int) -> int:
    """Return the stage of a network's `number`th parameter. Its `count` are split evenly."""
    return number * STAGES // count


@torch.no_grad()
def stage_rates(weights: Mapping[str, Tensor], decay: float, scale: float | None) -> list[float]:
    """Each stage's share of the learning rate.

    Adam's steps are as long for small weights as for large ones, and published models differ
    fifteenfold in that. So a network whose weights are below `scale` learns that much slower, and
    slower again if it has no batch norm to absorb a step.
    """
    share = 1.0
    if scale:
        sizes = (w.float().square().mean().sqrt().item() for w in weights.values() if w.ndim > 1)
        share = min(1.0, statistics.median(sizes) / scale) or 1.0
        share *= 1 if any(key.endswith("running_var") for key in weights) else _WITHOUT_BATCH_NORM
    return [float(f"{share * decay ** (STAGES - 1 - stage):.3g}") for stage in range(STAGES)]
