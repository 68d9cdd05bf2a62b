"""The 256 levels that an activation is rounded to, chosen by least squared error."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import torch

from vissl_uota.export.int8.graph import Batches, Graph, Walk

_BINS = 4096
_SHARES = np.geomspace(1, 0.05, 40)  # of the largest value, at which clipping is tried
_HEADROOM = 1.1  # since new images go a little further


class Levels(NamedTuple):
    """A uint8 `q` stands for `(q - zero) * step`."""

    step: float
    zero: int

    @classmethod
    def between(cls, low: float, high: float) -> "Levels":
        """Return the levels from `low` to `high`, which lie on either side of zero."""
        step = float(np.float32((high - low) / 255)) or 1.0
        return cls(step, round(-low / step))

    def rounded(self, values: np.ndarray) -> np.ndarray:
        """Return what `values` become when they are quantised and dequantised."""
        levels = torch.from_numpy(values).div(self.step).round_()
        return levels.clamp_(-self.zero, 255 - self.zero).mul_(self.step).numpy()


def best_levels(values: Batches) -> Levels:
    """Return the levels that trade the error of clipping against that of rounding."""
    low = min(0.0, *(float(each.min()) for each in values))
    high = max(0.0, *(float(each.max()) for each in values))
    counts = sum(torch.histc(torch.from_numpy(each), _BINS, low, high).double() for each in values)
    centres = low + (np.arange(_BINS) + 0.5) * (high - low) / _BINS
    shares = np.asarray(counts) / np.asarray(counts).sum()
    lows, highs = low * _SHARES[:, None], high * _SHARES[:, None]
    below, above = (lows - centres).clip(0) ** 2 @ shares, (centres - highs).clip(0) ** 2 @ shares
    inexact = 1 - shares[np.abs(centres).argmin()]  # zero is always a level
    errors = below[:, None] + above + inexact * ((highs.T - lows) / 255) ** 2 / 12
    first, second = np.unravel_index(errors.argmin(), errors.shape)
    return Levels.between(_HEADROOM * lows[first, 0], _HEADROOM * highs[second, 0])


def levels_of(
    graph: Graph, entries: Mapping[str, Batches], tensors: Collection[str]
) -> dict[str, Levels]:
    """Return the `best_levels` of these tensors, from the float network's values."""
    walk = Walk(graph, entries)
    levels = {name: best_levels(values) for name, values in entries.items() if name in tensors}
    for node in graph.network:
        values, output = walk.step(node), node.output[0]
        if node.op_type == "MaxPool" and node.input[0] in levels:
            levels[output] = levels[node.input[0]]  # so that it runs on the integers themselves
        elif output in tensors:
            levels[output] = best_levels(values)
    return levels
