"""A linear probe on a map's cells: logistic regression to the classes' shares of each cell."""

from typing import NamedTuple

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.masks import IGNORE
from vissl_uota.data.preprocessing import Shape
from vissl_uota.models.pyramid import resized

_DECAY, _STEPS = 0.1, 40
# A pixel counts by its class's share to the power of minus this. At 0 thin classes are lost, and at
# 1 they are drawn far too wide.
_BALANCE = 0.5


class Cells(NamedTuple):
    """Cells to learn from.

    Attributes:
        features: `[n, width]`.
        shares: `[n, classes]`, how much of each cell each class covers. A cell that stands for
            several of its kind has so many times as much.
    """

    features: Tensor
    shares: Tensor

    @classmethod
    def sampled(cls, grid: Tensor, mask: np.ndarray, classes: int, most: int, seed: int) -> "Cells":
        """Draw about `most` cells of `grid` `[width, rows, columns]`, as many for each class.

        So the few cells of a small defect are all kept.
        """
        shares = torch.zeros(classes, grid.shape[1] * grid.shape[2])
        for number in np.setdiff1d(np.flatnonzero(np.bincount(mask.ravel())), IGNORE):
            own = (mask == number).astype(np.float32)
            cells = cv2.resize(own, (grid.shape[2], grid.shape[1]), interpolation=cv2.INTER_AREA)
            shares[number] = torch.from_numpy(cells.ravel())
        counts = (held := shares > 0).sum(1, keepdim=True)
        chance = held.any(0).float()
        if chance.sum() > most:
            chance = (held * most / (counts.count_nonzero() * counts.clamp(min=1))).amax(0)
        kept = torch.rand(len(chance), generator=torch.Generator().manual_seed(seed)) < chance
        weighted = (shares / chance.clamp(max=1)).T[kept].to(grid.device)
        return cls(grid.flatten(1).T[kept.to(grid.device)], weighted)


class CellProbe(NamedTuple):
    """A fitted probe.

    Attributes:
        classes: `[k]`, the numbers of the classes that it has seen, and so can predict.
        weight: `[k, width]`, and `bias` is `[k]`.
    """

    classes: Tensor
    weight: Tensor
    bias: Tensor

    @classmethod
    @torch.enable_grad()
    def fit(cls, cells: Cells) -> "CellProbe":
        """Minimise the weighted cross-entropy on centred features, by L-BFGS."""
        totals = cells.shares.sum(0)
        classes = totals.nonzero()[:, 0]
        targets = (cells.shares[:, classes] * totals[classes] ** -_BALANCE).T.contiguous()
        targets /= targets.sum()
        variance, mean = torch.var_mean(cells.features, dim=0, correction=0)
        # One scale for all features. Raising the weak ones costs several points with five masks.
        scale = variance.mean().clamp(min=1e-12).rsqrt()
        standard = (cells.features - mean).mul_(scale)
        weight = mean.new_zeros(len(classes), len(mean), requires_grad=True)
        bias = targets.sum(1).log().requires_grad_()
        optimizer = torch.optim.LBFGS(
            [weight, bias], max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe"
        )

        def objective() -> Tensor:
            optimizer.zero_grad()
            logits = weight @ standard.T + bias[:, None]
            loss = _DECAY / 2 * weight.square().sum() - (targets * F.log_softmax(logits, 0)).sum()
            loss.backward()
            return loss.detach()

        optimizer.step(objective)
        unscaled = weight.detach() * scale
        return cls(classes, unscaled, bias.detach() - unscaled @ mean)

    def predict(self, grid: Tensor, shape: Shape) -> Tensor:
        """Turn `grid` `[width, rows, columns]` into a mask of class numbers of this `shape`."""
        logits = F.linear(grid.permute(1, 2, 0), self.weight, self.bias)
        enlarged = resized(logits[None].permute(0, 3, 1, 2), shape)  # the classes lie last
        return self.classes[enlarged[0].permute(1, 2, 0).max(2).indices].cpu()
