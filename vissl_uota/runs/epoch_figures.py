"""An epoch's running figures, summed on the device and read only at log points."""

import math

import torch
from torch import Tensor

from vissl_uota.arbitration.ranks import global_sum
from vissl_uota.runs.epochs import Line

HISTOGRAM_EDGES = [step / 10 for step in range(31)]


class EpochFigures:
    """Totals over all ranks. Between two `collect`s, each rank adds to its own device tensors."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.totals: dict[str, list[float]] = {}
        self.recent_loss = math.nan
        self._pending: dict[str, Tensor] = {}

    def add(self, loss: Tensor, weights: Tensor | None) -> None:
        """Count one step's loss, and its weights `[views, images]` when there are any."""
        self._add("loss", torch.stack([loss.detach(), torch.ones_like(loss)]))
        if weights is None:
            return
        self._add("by_view", weights.sum(1))
        self._add("squares", weights.square().sum()[None])
        bins = (weights.flatten().nan_to_num() * 10).clamp_(0, len(HISTOGRAM_EDGES) - 2).long()
        counts = weights.new_zeros(len(HISTOGRAM_EDGES) - 1)
        self._add("histogram", counts.index_add_(0, bins, torch.ones_like(weights).flatten()))

    def add_ranking(self, weights: Tensor, foreign: Tensor) -> None:
        """Count the pairs of an own and a foreign view, and those in which the own weighs more."""
        weights, foreign = weights.flatten(), foreign.flatten()
        strangers = torch.where(foreign, weights, math.inf).sort().values
        below = torch.searchsorted(strangers, weights)
        up_to = torch.searchsorted(strangers, weights, right=True)
        wins = ((below + up_to) * ~foreign).sum().double() / 2  # a tie counts half
        self._add("ranking", torch.stack([wins, foreign.sum() * (~foreign).sum()]))

    def collect(self, *flags: bool) -> list[bool]:
        """Wait for the device and the other ranks. Returns whether any rank raised each flag."""
        raised = torch.tensor(flags, dtype=torch.float64).to(self.device, non_blocking=True)
        values = global_sum(torch.cat([raised, *self._pending.values()])).tolist()
        any_raised, values = [value > 0 for value in values[: len(flags)]], values[len(flags) :]
        for name, pending in self._pending.items():
            fresh, values = values[: len(pending)], values[len(pending) :]
            before = self.totals.get(name, [0.0] * len(fresh))
            self.totals[name] = [old + new for old, new in zip(before, fresh, strict=True)]
            if name == "loss":
                self.recent_loss = fresh[0] / fresh[1]
        self._pending = {}
        return any_raised

    def loss(self) -> float:
        """The epoch's mean loss up to the last `collect`."""
        total, steps = self.totals.get("loss", (0.0, 1))
        return total / steps

    def summary(self) -> Line:
        """The figures of `epochs.jsonl`. Unweighted views count as flat."""
        if "histogram" not in self.totals:
            return {"loss": self.loss(), "weight_ess": 1.0}
        by_view, histogram = self.totals["by_view"], self.totals["histogram"]
        count, (wins, pairs) = sum(histogram), self.totals.get("ranking", (0, 0))
        ranking: Line = {"foreign_auroc": round(wins / pairs, 4)} if pairs else {}
        return ranking | {
            "loss": self.loss(),
            "weight_ess": sum(by_view) ** 2 / (count * self.totals["squares"][0]),
            "weight_by_view": [round(total * len(by_view) / count, 5) for total in by_view],
            "weight_histogram": [round(views / count, 5) for views in histogram],
        }

    def _add(self, name: str, values: Tensor) -> None:
        values = values.double()
        self._pending[name] = self._pending[name] + values if name in self._pending else values
