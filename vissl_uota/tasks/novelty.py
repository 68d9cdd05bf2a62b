"""How unlike its training images an image is, by the paper's own distance (Eq. 9 and 10).

Each class takes the place of an instance, its images that of the views, and all share one Sigma.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota.arbitration.covariance import whitened

UNKNOWN_ABOVE = 0.5
_FALSE_ALARMS = 0.02
_LEAST_SHRINKAGE = 0.1
_PRIOR_SPREAD, _PRIOR_IMAGES = 0.3, 2


class Novelty(nn.Module):
    """From pooled features `[n, width]` to `d² / (d² + tau)`, `[n]`, which is 0.5 at `d² = tau`.

    `d²` is the squared Mahalanobis distance to the nearest class's centre. The order is that of the
    paper's weight `exp(-d² / tau)`, which in float32 would give all far images the same value.

    Attributes:
        whitening: `[width, width]`. It turns Mahalanobis distances into Euclidean ones.
        centres: `[classes, width]`, whitened.
        scales: `[classes]`. They allow for the error of a centre that few images have given.
        tau: The squared distance beyond which an image is unknown. It is 0 until `fit`.
    """

    mean: Tensor
    whitening: Tensor
    centres: Tensor
    scales: Tensor
    tau: Tensor

    def __init__(self, classes: int, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("whitening", torch.zeros(width, width))
        self.register_buffer("centres", torch.zeros(classes, width))
        self.register_buffer("scales", torch.zeros(classes))
        self.register_buffer("tau", torch.zeros(()))

    def forward(self, features: Tensor) -> Tensor:
        points = (F.normalize(features) - self.mean) @ self.whitening
        nearest = (_squared_distances(points, self.centres) * self.scales).amin(1)
        return nearest / (nearest + self.tau)

    @torch.no_grad()
    def fit(self, features: Tensor, classes: Tensor) -> None:
        """Estimate the centres, Sigma and `tau` from `features` `[n, width]` of `classes` `[n]`."""
        from scipy import stats

        units, classes = F.normalize(features.cpu().double()), classes.cpu()
        (images, width), mean = units.shape, units.mean(0)
        units = units - mean
        counts = classes.bincount(minlength=len(self.centres)).double()
        centres = units.new_zeros(len(counts), width).index_add_(0, classes, units)
        centres /= counts.clamp_min(1)[:, None]
        residuals = units - centres[classes]
        freedom = max(1, images - int(counts.count_nonzero()))
        shrinkage = max(_LEAST_SHRINKAGE, width / (width + freedom))
        sigma = residuals.T @ residuals / freedom
        whitening = whitened(torch.eye(width).double(), sigma, shrinkage)
        points, centres = units @ whitening, centres @ whitening
        own = points - centres[classes]
        size = counts[classes]
        grown = own.square().sum(1) * size / (size - 1).clamp_min(1)
        held = grown / (1 - grown * (1 - shrinkage) / freedom).clamp_min(1e-6)
        scales = (counts / (counts + 1)).where(counts > 0, 1)
        empty = counts == 0
        centres[empty], scales[empty] = (
            centres[counts.argmax()].clone(),
            scales[counts.argmax()].clone(),
        )
        others = _squared_distances(points, centres) * scales
        others[:, empty] = torch.inf
        others[torch.arange(images), classes] = held.where(size > 1, torch.inf)
        logs = others.amin(1).clamp(1e-6, 1e12).log()
        middle = logs.median()
        spread = 1.4826 * (logs - middle).abs().median()
        spread = (
            (images * spread**2 + _PRIOR_IMAGES * _PRIOR_SPREAD**2) / (images + _PRIOR_IMAGES)
        ).sqrt()
        tau = (
            middle + spread * stats.t.ppf(1 - _FALSE_ALARMS, images + 1) * math.sqrt(1 + 1 / images)
        ).exp()
        state = {"mean": mean, "whitening": whitening, "centres": centres, "scales": scales}
        self.load_state_dict(state | {"tau": tau})


def _squared_distances(points: Tensor, centres: Tensor) -> Tensor:
    """`[points, centres]`, without a tensor of all their differences."""
    lengths = points.square().sum(1, keepdim=True) + centres.square().sum(1)
    return (lengths - 2 * points @ centres.T).clamp_min(0)
