"""This project's estimator: a view is trusted as far as it agrees with its image's other views."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.arbitration.covariance import whitened
from vissl_uota.arbitration.ranks import global_max, global_mean, global_sum
from vissl_uota.arbitration.weights import check_embeddings, like, with_mean_one

_SHRINKAGE = 0.5
_SHARPNESS_OCTAVES = (-6, 12, 145)  # a grid of eight steps to the octave


@torch.no_grad()
def robust_view_weights(
    z: Tensor,
    target_ess: float = 0.6,
    sizes: Sequence[int] | None = None,
    *,
    clean: Tensor | None = None,
) -> Tensor:
    """Weight each view by its `agreement`, as sharply as `target_ess` allows.

    It takes the place of `view_weights`, under `torch.distributed` too, and has no tau to tune.

    Args:
        z: L2-normalised embeddings, `[views, images, dim]`.
        target_ess: The weights' effective sample size, as a share of the views. 1 is flat.
        sizes: Each view's side in pixels. A larger view has more say in what its image shows.
        clean: The unaugmented images' embeddings, `[images, dim]`, which vote as one more view.
            Two views need them to tell which of the two is the outlier.

    Returns:
        Weights `[views, images]` with mean 1 over the global batch, and no gradient.
    """
    _check(z, target_ess, sizes, clean)
    sizes = list(sizes or [1] * len(z))
    voters = z.double()
    if clean is not None:
        voters, sizes = torch.cat([voters, clean.double()[None]]), [*sizes, max(sizes)]
    return like(z, tempered(agreement(voters, sizes)[: len(z)], target_ess))


def agreement(z: Tensor, sizes: Sequence[int]) -> Tensor:
    """The cosine between each view and the sum of its image's other views, `[views, images]`.

    Young embeddings share a large mean, which differs by crop size, and a few strong directions.
    Both are taken out first. The covariance is that of the embeddings, not of the residuals as in
    Eq. 10, so outliers do not inflate it.
    """
    centred = z - global_mean(z.sum(1), z.shape[1])[:, None]
    rows = centred.flatten(0, 1)
    sigma = global_mean(rows.T @ rows, len(rows))
    directions = F.normalize(whitened(rows, sigma, _SHRINKAGE)).view_as(z)
    votes = torch.stack([size * view for size, view in zip(sizes, directions, strict=True)])
    return F.cosine_similarity(directions, votes.sum(0) - votes, dim=-1)


def tempered(scores: Tensor, target_ess: float) -> Tensor:
    """`exp(beta * scores)` with mean 1, for the `beta` that gives this effective sample size.

    A search would wait for the device at each step, so a whole grid is tried at once.
    """
    scores = scores - global_max(scores.max())
    grid = torch.logspace(*_SHARPNESS_OCTAVES, base=2, dtype=scores.dtype, device=scores.device)
    grid = F.pad(grid, (1, 0))
    trials = (grid[:, None] * scores.flatten()).exp()
    moments = torch.stack([trials.pow(power).sum(1) for power in (0, 1, 2)])
    count, total, squares = global_sum(moments)
    ess = total.square() / (count * squares)  # falls along the grid
    # Each step of the grid is taken as far as the target lies beyond its start.
    taken = ((ess[:-1] - target_ess) / (ess[:-1] - ess[1:]).clamp_min(1e-15)).clamp(0, 1)
    return with_mean_one((taken @ grid.diff() * scores).exp())


def mean_by_size(weights: Tensor, sizes: Sequence[int]) -> Tensor:
    """Give each view the mean weight of all views of its size in the global batch."""
    by_view = global_mean(weights.sum(1), weights.shape[1])
    peers = [[by_view[v] for v, other in enumerate(sizes) if other == size] for size in sizes]
    return torch.stack([torch.stack(each).mean() for each in peers])[:, None].expand_as(weights)


def _check(z: Tensor, target_ess: float, sizes: Sequence[int] | None, clean: Tensor | None) -> None:
    check_embeddings(z, clean, "clean")
    if not 0 < target_ess <= 1:
        raise ValueError(f"target_ess must be above 0 and at most 1, got {target_ess}.")
    if sizes is not None and (len(sizes) != len(z) or min(sizes) <= 0):
        raise ValueError(f"sizes must be {len(z)} positive numbers, one a view, got {sizes}.")
