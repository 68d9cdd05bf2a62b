"""One weight for each augmented view: Eq. 9-11 of Wang et al., NeurIPS 2021."""

import torch
from torch import Tensor

from vissl_uota.arbitration.covariance import (
    AUTHORS_TAU,
    COVARIANCES,
    RunningCovariance,
    squared_distances,
)
from vissl_uota.arbitration.ranks import global_max, global_mean

_USUAL_LENGTHS = (0.1, 100.0)


@torch.no_grad()
def view_weights(
    z: Tensor,
    tau: float = AUTHORS_TAU,
    center_views: int | None = None,
    *,
    center: Tensor | None = None,
    covariance: str = "global",
    shrinkage: float | None = None,
    running: RunningCovariance | None = None,
) -> Tensor:
    """Weight each view by how close it lies to the centre of its image.

    Multiply each view's loss by its weight (Eq. 12). Under `torch.distributed` the statistics
    span all ranks, so every rank must make the call; their batches may differ in size.

    Args:
        z: Embeddings, `[views, images, dim]`. The paper's are L2-normalised.
        tau: The temperature of Eq. 9; lower is sharper. The paper's is for 128 dimensions.
        center_views: The centre is the mean of the first this many views. None takes all views
            (Eq. 10); the authors' code takes the 2 global crops.
        center: The centres themselves, `[images, dim]`, such as the clean images' embeddings.
        covariance: "global" (Eq. 10), or Table 3's "per_image" or "identity".
        shrinkage: Moves the global Sigma towards a multiple of the identity, from 0 to 1. None
            leaves it as the paper has it wherever the batch can estimate it. For few images or
            wide embeddings it takes the identity, at a scale that suits the default `tau`.
        running: Averages Sigma over this and earlier calls.

    Returns:
        Weights `[views, images]` with mean 1 over the global batch, and no gradient. They are
        float64 for float64 embeddings and float32 otherwise.
    """
    check_embeddings(z, center, "center")
    if not tau > 0:
        raise ValueError(f"tau must be positive, got {tau}.")
    if covariance not in COVARIANCES:
        raise ValueError(f"covariance must be one of {', '.join(COVARIANCES)}, got {covariance!r}.")
    if shrinkage is not None and not 0 <= shrinkage <= 1:
        raise ValueError(f"shrinkage must be between 0 and 1, got {shrinkage}.")
    if center is not None and center_views is not None:
        raise ValueError("Pass either center or center_views, not both.")
    if center_views is not None and not 1 <= center_views <= len(z):
        raise ValueError(f"center_views must be from 1 to {len(z)}, got {center_views}.")

    exact = z.double()  # float32 is badly wrong near low rank; autocast leaves float64 alone
    residuals = exact - (exact[:center_views].mean(0) if center is None else center.double())
    residuals *= usual_scale(exact)
    views, images, _ = z.shape
    independent = images * (views - 1 if center is None else views)
    exponent = -squared_distances(residuals, covariance, shrinkage, running, independent) / tau
    weights = (exponent - global_max(exponent.max())).exp()  # Eq. 9, shifted against underflow
    return in_precision_of(z, with_mean_one(weights))


def usual_scale(z: Tensor) -> Tensor:
    """Return the scalar that brings the typical length of the embeddings `z` into a usual range.

    It is mostly 1. Outside that range, Sigma's ridge would swamp `z` or be lost beside it.
    """
    length = global_mean(z.square().sum(), z[..., 0].numel()).sqrt()
    return length.clamp(*_USUAL_LENGTHS) / length.clamp_min(torch.finfo(z.dtype).tiny)


def in_precision_of(z: Tensor, weights: Tensor) -> Tensor:
    """`weights` in the precision of `z`, but never in half precision."""
    return weights.to(torch.promote_types(z.dtype, torch.float32))


def with_mean_one(weights: Tensor) -> Tensor:
    """Normalise `weights` over the global batch as Eq. 11 does, but to a mean of 1."""
    return weights / global_mean(weights.sum(), weights.numel())


def effective_sample_size(weights: Tensor) -> Tensor:
    """`sum(w)^2 / (n * sum(w^2))` of the given weights: 1 when flat, `1/n` when one has it all."""
    return weights.mean().square() / weights.square().mean()


def check_embeddings(z: Tensor, per_image: Tensor | None, name: str) -> None:
    """Raise a `ValueError` unless `z` is `[views, images, dim]` and `per_image` `[images, dim]`.

    `per_image` is optional, and `name` is what the caller calls it.
    """
    if z.ndim != 3 or z.numel() == 0:
        raise ValueError(f"z must have the shape [views, images, dim], got {list(z.shape)}.")
    if per_image is None and len(z) == 1:
        raise ValueError(f"A single view is its own mean. Pass the clean images' z as {name}.")
    if per_image is not None and per_image.shape != z.shape[1:]:
        raise ValueError(
            f"{name} must have the shape {list(z.shape[1:])}, got {list(per_image.shape)}."
        )
