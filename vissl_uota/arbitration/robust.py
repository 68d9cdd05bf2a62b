"""This project's estimator: does a view fit its own image better than it fits the others?"""

import math
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.arbitration.covariance import whitened
from vissl_uota.arbitration.ranks import global_max, global_mean
from vissl_uota.arbitration.weights import (
    check_embeddings,
    in_precision_of,
    usual_scale,
    with_mean_one,
)

_SHRINKAGE = 0.5
_LEAST_VARIANCE = 1e-8


@torch.no_grad()
def robust_view_weights(
    z: Tensor,
    sharpness: float = 1.0,
    sizes: Sequence[int] | None = None,
    *,
    clean: Tensor | None = None,
) -> Tensor:
    """Weight each view by the share of the batch's images that it fits worse than its own.

    That share is near 1 for any view that shows its subject, and uniform for one that tells nothing
    of its image. So a batch without outliers stays flat, and no tau has to be fitted to the
    dimension. It takes the place of `view_weights`, under `torch.distributed` too.

    Args:
        z: Embeddings, `[views, images, dim]`.
        sharpness: The power of the share. A view of another image keeps `1 / (1 + sharpness)` of
            a sure view's weight on average.
        sizes: Each view's side in pixels. A larger view has more say in what its image shows.
        clean: The unaugmented images' embeddings, `[images, dim]`, which vote as one more view.
            Two views need them to tell which of the two is the outlier.

    Returns:
        Weights `[views, images]` with mean 1 over the global batch, and no gradient.
    """
    check_embeddings(z, clean, "clean")
    if not 0 < sharpness < math.inf:
        raise ValueError(f"sharpness must be a positive number, got {sharpness}.")
    if sizes is not None and (len(sizes) != len(z) or min(sizes) <= 0):
        raise ValueError(f"sizes must be {len(z)} positive numbers, one a view, got {sizes}.")

    sizes = [1] * len(z) if sizes is None else list(sizes)
    voters = z.double()
    if clean is not None:
        voters, sizes = torch.cat([voters, clean.double()[None]]), [*sizes, max(sizes)]
    voters = voters * usual_scale(voters)
    logs = sharpness * torch.special.log_ndtr(_standard_scores(voters, sizes)[: len(z)])
    return in_precision_of(z, with_mean_one((logs - global_max(logs.max())).exp()))


def _standard_scores(z: Tensor, sizes: Sequence[int]) -> Tensor:
    """Each view's cosine with its own image, against its cosines with all images of the batch.

    An image is the sum of its other views. The cosines' mean and variance follow from the moments
    of those sums, so the ranks need not gather embeddings.
    """
    directions, images = _directions(z), z.shape[1]
    votes = torch.stack([size * view for size, view in zip(sizes, directions, strict=True)])
    centres = F.normalize(votes.sum(0) - votes, dim=-1)
    centres = centres - global_mean(centres.sum(1), images)[:, None]
    variance = (directions @ global_mean(centres.mT @ centres, images) * directions).sum(-1)
    return (directions * centres).sum(-1) / (variance + _LEAST_VARIANCE).sqrt()


def _directions(z: Tensor) -> Tensor:
    """Unit vectors without the mean, which differs by crop size, and the few strong directions.

    The covariance is that of the embeddings, not of the residuals as in Eq. 10, so outliers do not
    inflate it.
    """
    rows = (z - global_mean(z.sum(1), z.shape[1])[:, None]).flatten(0, 1)
    sigma = global_mean(rows.T @ rows, len(rows))
    return F.normalize(whitened(rows, sigma, _SHRINKAGE)).view_as(z)


def mean_by_size(weights: Tensor, sizes: Sequence[int]) -> Tensor:
    """Replace `weights`, `[views, images]`, by their mean over all ranks' views of that size."""
    by_view = global_mean(weights.sum(1), weights.shape[1])
    peers = [[by_view[v] for v, other in enumerate(sizes) if other == size] for size in sizes]
    return torch.stack([torch.stack(each).mean() for each in peers])[:, None].expand_as(weights)
