"""Estimates of Sigma (Eq. 10 and Table 3), and the squared distances under them."""

import torch
from torch import Tensor, nn

from vissl_uota.arbitration.ranks import global_mean, global_sum

COVARIANCES = ("global", "per_image", "identity")
RIDGE = 1e-8
AUTHORS_TAU, AUTHORS_DIM = 350.0, 128


class RunningCovariance(nn.Module):
    """An average of Sigma over recent batches, for batches with too few views to estimate it.

    Pass the same instance to `view_weights` at every step, and save its `state_dict` with the
    model. It remembers about `1 / (1 - momentum)` batches and is unbiased from the first.
    """

    total: Tensor
    mass: Tensor

    def __init__(self, dim: int, momentum: float = 0.9) -> None:
        super().__init__()
        if not 0 <= momentum < 1:
            raise ValueError(f"momentum must be at least 0 and below 1, got {momentum}.")
        self.momentum = momentum
        self.register_buffer("total", torch.zeros(dim, dim, dtype=torch.float64))
        self.register_buffer("mass", torch.zeros((), dtype=torch.float64))

    def forward(self, sigma: Tensor) -> Tensor:
        """Take in one batch's `[dim, dim]` estimate, and return the average."""
        if sigma.shape != self.total.shape:
            raise ValueError(
                f"This RunningCovariance is for {len(self.total)} dimensions, not {len(sigma)}."
            )
        # A batch that overflowed under mixed precision must not spoil all later ones.
        usable = sigma.isfinite().all()
        total, mass = self.total.to(sigma), self.mass.to(sigma)
        self.total = torch.where(usable, self.momentum * total + sigma, total)
        self.mass = torch.where(usable, self.momentum * mass + 1, mass)
        return self.total / self.mass


def squared_distances(
    residuals: Tensor,
    covariance: str = "global",
    shrinkage: float | None = 0.0,
    running: RunningCovariance | None = None,
    independent: int = 0,
) -> Tensor:
    """Return `r' inv(Sigma) r` of Eq. 9, `[views, images]`, with Sigma as in Eq. 10.

    Taken literally, Table 3's per-image and identity covariances give flat weights. So the first
    keeps only its diagonal, and the second is scaled by `trace(Sigma) / dim`. Under all three the
    mean distance is then `dim`, and one `tau` serves them alike.

    Args:
        residuals: Each embedding less its image's centre, `[views, images, dim]` in float64.
        covariance: One of `COVARIANCES`.
        shrinkage: Moves Sigma towards a multiple of the identity, from 0 to 1. None is 0 where the
            residuals outnumber the dimensions. With fewer, Sigma would give them all the same
            distance, so the identity takes its place, scaled so that the paper's `tau` suits it.
        running: Averages Sigma over this and earlier batches.
        independent: How many of this rank's residuals do not follow from the others.
    """
    if covariance == "per_image":
        squares = residuals.square()
        return (squares / (squares.mean(0) + RIDGE)).sum(-1)

    rows = residuals.flatten(0, 1)
    sigma = global_mean(rows.T @ rows, len(rows))
    if running is not None:
        sigma = running(sigma)
    euclidean = residuals.square().sum(-1) / (sigma.diagonal().mean() + RIDGE)
    if covariance == "identity":
        return euclidean
    mahalanobis = whitened(rows, sigma, shrinkage or 0.0).square().sum(1).view_as(euclidean)
    if shrinkage is not None:
        return mahalanobis
    dim, batches = len(sigma), 1 if running is None else running.mass
    enough = batches * global_sum(sigma.new_full((), independent)) > dim
    return torch.where(enough, mahalanobis, euclidean * (AUTHORS_DIM / dim))


def whitened(rows: Tensor, sigma: Tensor, shrinkage: float) -> Tensor:
    """Transform `rows`, `[count, dim]`, so that their lengths are Mahalanobis distances.

    `sigma`, `[dim, dim]`, is first moved towards a multiple of the identity by `shrinkage`.
    """
    shrunk = (1 - shrinkage) * sigma
    shrunk.diagonal().add_(shrinkage * sigma.diagonal().mean() + RIDGE)
    factor = torch.linalg.cholesky_ex(shrunk).L  # `cholesky` would wait for the device
    return torch.linalg.solve_triangular(factor, rows.T, upper=False).T
